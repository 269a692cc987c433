//! The products that demos are of.

use backlot_sdk::prelude::*;
use url::Url;

use crate::recording::{MAX_NAME, VERSION, checked_name, checked_url};
use crate::wording;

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
        let brand = wording::title_parts(page_title).last().filter(|brand| !brand.is_empty());
        let name = id.or(brand).unwrap_or(&url).chars().take(MAX_NAME).collect();
        let id = id.map_or_else(system::uuid, String::from);
        products.push(Product { id: id.clone(), name, url });
        Some(id)
    })
}

pub fn find(id: &str) -> Result<Product> {
    let missing = || Error::not_found(format!("There is no product {id:?}. clikta_list_tools gives their ids."));
    products()?.into_iter().find(|product| product.id == id.trim()).ok_or_else(missing)
}

/// The product at an address, if one is listed.
pub fn at(address: &str) -> Result<Option<Product>> {
    Ok(products()?.into_iter().find(|product| origin(address).is_some_and(|site| origin(&product.url) == Some(site))))
}

/// Changes the product of this id, or adds one. Without an id, one of the same name and address is the same.
pub fn save(Product { id, name, url }: Product) -> Result<Product> {
    let (name, url) = (checked_name(&name)?, if url.trim().is_empty() { String::new() } else { checked_url(&url)? });
    change_products(|products| {
        let is_same =
            |it: &&mut Product| if id.is_empty() { (&it.name, &it.url) == (&name, &url) } else { it.id == id };
        match products.iter_mut().find(is_same) {
            Some(known) => {
                *known = Product { id: known.id.clone(), name, url };
                known.clone()
            }
            None => {
                products.push(Product { id: if id.is_empty() { system::uuid() } else { id }, name, url });
                products[products.len() - 1].clone()
            }
        }
    })
}
