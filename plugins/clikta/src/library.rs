//! The screenshot library, and the list of products that demos are of.

use backlot_sdk::browser::{Facts, Picture, Size};
use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use url::Url;

use crate::recording::{MAX_NAME, VERSION, checked_text, is_id};

const PRODUCTS: &str = "products.json";

/// What Clikta's API calls a tool.
#[derive(Clone, Serialize, Deserialize)]
pub struct Product {
    pub id: String,
    pub name: String,
    pub url: String,
}

#[derive(Serialize, Deserialize)]
struct Products {
    version: u32,
    products: Vec<Product>,
}

pub fn products() -> Result<Vec<Product>> {
    Ok(store::read_versioned::<Products>(PRODUCTS, VERSION)?.map(|file| file.products).unwrap_or_default())
}

pub fn change_products<R>(change: impl FnOnce(&mut Vec<Product>) -> R) -> Result<R> {
    let _guard = store::lock(PRODUCTS)?;
    let mut products = products()?;
    let result = change(&mut products);
    store::write_json(PRODUCTS, &Products { version: VERSION, products })?;
    Ok(result)
}

fn origin(address: &str) -> Option<String> {
    Url::parse(address).ok().filter(Url::has_host).map(|url| url.origin().ascii_serialization())
}

/// The id of the product with this id, else of the one at this address. One that is not listed yet is added.
pub fn product_for(id: Option<&str>, address: &str, page_title: &str) -> Result<Option<String>> {
    let site = origin(address);
    if id.is_none() && site.is_none() {
        return Ok(None);
    }
    change_products(|products| {
        let matches = |product: &&Product| id.map_or_else(|| origin(&product.url) == site, |id| product.id == id);
        if let Some(known) = products.iter().find(matches) {
            return Some(known.id.clone());
        }
        let url = site.clone().unwrap_or_default();
        // Titles tend to end with the product: "Log in | Acme".
        let brand = page_title.rsplit(['|', '·', '—', '–']).next().map(str::trim).filter(|brand| !brand.is_empty());
        let name = id.or(brand).unwrap_or(&url).chars().take(MAX_NAME).collect();
        let id = id.map_or_else(system::uuid, String::from);
        products.push(Product { id: id.clone(), name, url });
        Some(id)
    })
}

#[derive(Serialize, Deserialize)]
pub struct Screenshot {
    version: u32,
    pub id: String,
    pub title: String,
    pub url: String,
    pub page_title: String,
    pub size: Size,
    pub tool_id: Option<String>,
    pub created_at: u64,
}

fn screenshot_file(id: &str, extension: &str) -> Result<Path> {
    if !is_id(id) {
        return Err(Error::not_found(format!("There is no screenshot {id:?}.")));
    }
    Ok(Path::private(format!("screenshots/{id}.{extension}")))
}

impl Screenshot {
    pub fn store(title: &str, facts: Facts, picture: &Picture, tool_id: Option<String>) -> Result<Self> {
        let Facts { url, title: page_title, viewport: size, .. } = facts;
        let (id, title) = (system::uuid(), checked_text("The title", title, MAX_NAME)?);
        let screenshot =
            Self { version: VERSION, id, title, url, page_title, size, tool_id, created_at: system::now() };
        store::write(Self::picture(&screenshot.id)?, picture.bytes()?)?;
        store::write_json(screenshot_file(&screenshot.id, "json")?, &screenshot)?;
        Ok(screenshot)
    }

    pub fn picture(id: &str) -> Result<Path> {
        screenshot_file(id, "jpg")
    }

    pub fn load(id: &str) -> Result<Option<Self>> {
        store::read_versioned(screenshot_file(id, "json")?, VERSION)
    }

    /// Newest first.
    pub fn all() -> Result<Vec<Self>> {
        let entries = store::entries("screenshots")?;
        let ids = entries.iter().filter_map(|entry| entry.name.strip_suffix(".json"));
        let mut all: Vec<_> = ids.filter_map(|id| Self::load(id).transpose()).collect::<Result<_>>()?;
        all.sort_by_key(|screenshot| std::cmp::Reverse(screenshot.created_at));
        Ok(all)
    }

    pub fn remove(id: &str) -> Result<()> {
        store::remove(screenshot_file(id, "json")?)?;
        store::remove(Self::picture(id)?)
    }
}
