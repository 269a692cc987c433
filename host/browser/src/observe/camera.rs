//! Pictures and print, with secrets masked and closed frames blanked.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Contents, Format, PdfOptions, Picture, PictureOptions, Rect};
use backlot_shapes::{Error, OrError, Result};
use base64::prelude::*;
use futures::FutureExt;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::contents;
use super::locate::{Request, aim};
use crate::cdp::{Fields, REPLACED};
use crate::safety::secrets::Secrets;
use crate::tab::Tab;
use crate::tab::state::State;
use crate::tab::view::{View, across_documents, ask_all};

const TARGET_PATIENCE: Duration = Duration::from_secs(3);
/// With no graphics card, one screen of a long table can take longer to draw than a page gets to answer.
const DRAWING_TIME: Duration = Duration::from_secs(30);

/// What the browser is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Product {
    Picture,
    PictureWithContents,
    /// It keeps its text, whatever is painted over that.
    Print,
}

/// Takes the pictures of a family's tabs.
pub struct Camera {
    secrets: Arc<Secrets>,
    /// Held while secrets are masked for a picture, which another picture would undo.
    masking: tokio::sync::Mutex<()>,
}

impl Camera {
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self { secrets, masking: Default::default() }
    }

    pub async fn picture(&self, tab: &Arc<Tab>, options: &PictureOptions) -> Result<Picture> {
        let mut area = options.area;
        if let Some(target) = &options.target {
            area =
                Some(aim(tab, &Request::new(target, "view"), Instant::now() + TARGET_PATIENCE).await?.element.bounds);
        }
        self.capture(tab, options, area).await
    }

    /// The secrets that these documents show, as they spell them. A page is told of no other.
    async fn shown_secrets(&self, views: &[View], printed: bool) -> Result<BTreeSet<String>> {
        let (mask, mut shown) = (self.secrets.mask(), BTreeSet::new());
        if mask.is_empty() {
            return Ok(shown);
        }
        for (_, reply) in ask_all::<Vec<String>>(views, "shownTexts", |_| printed.into()).await? {
            // A secret may be split over several texts, or be all of one that another follows at once.
            for text in [reply.value.concat(), reply.value.join("\n")] {
                shown.extend(mask.find(text.as_bytes()).into_iter().filter_map(|at| Some(text.get(at)?.to_owned())));
            }
        }
        Ok(shown)
    }

    /// Sends the command that `command` makes for the viewport, while nothing secret shows.
    async fn while_masked(
        &self,
        tab: &Arc<Tab>,
        product: Product,
        command: impl Fn(Rect) -> Result<(&'static str, Value)>,
    ) -> Result<(Rect, Value, Option<Contents>)> {
        let (_alone, printed) = (self.masking.lock().await, product == Product::Print);
        across_documents(|| async {
            let views = View::all(tab).await?;
            let secrets = self.shown_secrets(&views, printed).await?;
            let request = |view: &View| json!({ "secrets": secrets, "printed": printed, "blank": view.closed_frames });
            let taken = async {
                let viewport = ask_all::<Rect>(&views, "prepareForPicture", request).await?[0].1.value;
                let (method, params) = command(viewport)?;
                let before = if product == Product::PictureWithContents { contents::read(&views).await? } else { None };
                // The browser may never draw a document that is on its way out.
                let is_gone =
                    |state: &State| state.top().world.as_ref().is_none_or(|it| it.unique != views[0].world.unique);
                let reply = tokio::select! {
                    reply = tab.session.call(method, params) => reply.or_else(|error| tab.check_open().and(Err(error)))?,
                    Err(error) = while_drawing(tab, &views[0]) => return Err(error),
                    () = tab.until(is_gone) => return Err(Error::new(REPLACED, "The page has another document.")),
                };
                let shown = match before {
                    Some(before) => contents::read(&views).await?.map(|after| contents::between(before, after)),
                    None => None,
                };
                // Another document was not prepared, nor was a secret that has come since.
                views[0].ask::<Value>("title", Value::Null).await?;
                let has_held = secrets.is_empty()
                    || ask_all::<bool>(&views, "isConcealed", |_| Value::Null).await?.iter().all(|(_, it)| it.value);
                match has_held && self.shown_secrets(&views, printed).await?.is_subset(&secrets) {
                    true => Ok((viewport, reply, shown.map(|it| contents::masked(it, &self.secrets)))),
                    false => Err(Error::new(REPLACED, "The page showed another secret.")),
                }
            };
            let result = taken.await;
            views.iter().for_each(|view| view.notify("restoreAfterPicture"));
            result
        })
        .await
    }

    /// A picture of the viewport, or of an area of it.
    pub async fn capture(&self, tab: &Arc<Tab>, options: &PictureOptions, area: Option<Rect>) -> Result<Picture> {
        let shown = |viewport: Rect| match area {
            Some(area) => within(area, options.margin.into(), viewport),
            None => Ok(Rect { x: 0.0, y: 0.0, ..viewport }),
        };
        let command = |viewport: Rect| {
            let mut request = json!({ "format": options.format, "optimizeForSpeed": options.format == Format::Jpeg });
            if options.format == Format::Jpeg {
                request["quality"] = options.quality.unwrap_or(80).clamp(1, 100).into();
            }
            if let (Some(_), Rect { x, y, width, height }) = (area, shown(viewport)?) {
                let (x, y) = (viewport.x + x, viewport.y + y);
                request["clip"] = json!({ "x": x, "y": y, "width": width, "height": height, "scale": 1 });
            }
            Ok(("Page.captureScreenshot", request))
        };
        let product = if options.contents { Product::PictureWithContents } else { Product::Picture };
        let (viewport, reply, contents) = self.while_masked(tab, product, command).await?;
        let data = reply.text("data");
        let (width, height) = size_of(data).or_failed("The browser's picture cannot be read")?;
        Ok(Picture { format: options.format, width, height, area: shown(viewport)?, data: data.into(), contents })
    }

    pub async fn pdf(&self, tab: &Arc<Tab>, options: &PdfOptions) -> Result<Vec<u8>> {
        let (width, height) = if options.letter { (8.5, 11.0) } else { (8.27, 11.69) };
        let request = json!({
            "paperWidth": width, "paperHeight": height, "landscape": options.landscape,
            "printBackground": true, "preferCSSPageSize": true, "generateTaggedPDF": true,
        });
        let (_, reply, _) =
            self.while_masked(tab, Product::Print, |_| Ok(("Page.printToPDF", request.clone()))).await?;
        BASE64_STANDARD.decode(reply.text("data")).or_failed("The browser's PDF cannot be read")
    }
}

/// Fails when a picture is no longer worth waiting for. A page that answers meanwhile is not hung, and is left to run.
async fn while_drawing(tab: &Tab, top: &View) -> Result<()> {
    let end = Instant::now() + DRAWING_TIME;
    while Instant::now() < end {
        tab.patiently(sleep(Duration::from_secs(1)).map(Ok)).await?;
        top.ask::<Value>("title", Value::Null).await?;
    }
    Err(Error::timeout(format!(
        "The page runs, but the browser did not draw it within {DRAWING_TIME:?}. Try again, or show less of it at once."
    )))
}

fn size_of(base64: &str) -> anyhow::Result<(u32, u32)> {
    Ok(image::ImageReader::new(Cursor::new(BASE64_STANDARD.decode(base64)?))
        .with_guessed_format()?
        .into_dimensions()?)
}

/// An area with its margin, in whole pixels, as far as it is in the viewport.
fn within(area: Rect, margin: f64, viewport: Rect) -> Result<Rect> {
    let (x, y) = ((area.x - margin).max(0.0).floor(), (area.y - margin).max(0.0).floor());
    let width = (area.x + area.width + margin).min(viewport.width).ceil() - x;
    let height = (area.y + area.height + margin).min(viewport.height).ceil() - y;
    match width >= 1.0 && height >= 1.0 {
        true => Ok(Rect { x, y, width, height }),
        false => Err(Error::invalid("The area of the picture is empty, or outside the viewport.")),
    }
}
