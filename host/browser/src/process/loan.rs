//! A profile's logins, lent to a throw-away context in another browser.
//!
//! Only the cookies that sites set meanwhile come back. So what a page queues in its storage, to send when it can, is
//! never sent from the profile.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::{Error, Result};
use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use url::Url;

use super::chrome::Chrome;
use crate::cdp::{Fields, Session};

const PATIENCE: Duration = Duration::from_secs(15);

pub struct Loan {
    lender: Arc<Chrome>,
    borrower: Arc<Chrome>,
    context: String,
    cookies: Vec<Value>,
    /// The origins whose local storage has been copied.
    origins: Mutex<HashSet<String>>,
}

impl Loan {
    /// Copies the cookies.
    pub async fn take(lender: Arc<Chrome>, borrower: Arc<Chrome>, context: &str) -> Result<Self> {
        // An earlier loan may be on its way back.
        let _ = tokio::time::timeout(PATIENCE, lender.closing.closed()).await;
        let cookies = cookies(&lender, json!({})).await?;
        set_cookies(&borrower, json!({ "browserContextId": context }), &cookies).await;
        Ok(Self { lender, borrower, context: context.into(), cookies, origins: Mutex::default() })
    }

    /// Copies the local storage of an address's origin, once. That takes a document of the origin on each side.
    pub async fn extend_to(&self, url: &Url) -> Result<()> {
        let (origin, mut origins) = (url.origin().ascii_serialization(), self.origins.lock().await);
        if origins.contains(&origin) {
            return Ok(());
        }
        let id = json!({ "storageKey": format!("{origin}/"), "isLocalStorage": true });
        let copying = async {
            let source = BlankDocument::open(&self.lender, None, &origin).await?;
            let items = source.session.call("DOMStorage.getDOMStorageItems", json!({ "storageId": id })).await?;
            let Some(items) = items["entries"].as_array().filter(|items| !items.is_empty()) else { return Ok(()) };
            let copy = BlankDocument::open(&self.borrower, Some(&self.context), &origin).await?;
            let set = |item: &Value| {
                let item = json!({ "storageId": id, "key": item[0], "value": item[1] });
                copy.session.call("DOMStorage.setDOMStorageItem", item)
            };
            try_join_all(items.iter().map(set)).await.map(drop)
        };
        let copied = tokio::time::timeout(PATIENCE, copying).await.unwrap_or(Err(Error::timeout("It took too long.")));
        copied.map_err(|error| error.during(format_args!("The profile's storage of {origin} cannot be copied")))?;
        origins.insert(origin);
        Ok(())
    }

    /// Puts the cookies that are new or changed into the profile. Neither browser is left before that has ended.
    pub fn give_back(self: Arc<Self>) -> impl Future<Output = ()> {
        let awaited = [self.lender.closing.subscribe(), self.borrower.closing.subscribe()];
        async move {
            let giving = async {
                let mut now = cookies(&self.borrower, json!({ "browserContextId": self.context })).await?;
                now.retain(|cookie| !self.cookies.iter().any(|old| is_same(old, cookie)));
                set_cookies(&self.lender, json!({}), &now).await;
                Ok::<_, Error>(())
            };
            let _ = tokio::time::timeout(PATIENCE, giving).await;
            drop(awaited);
        }
    }
}

/// A copy's time of expiry is rounded.
fn is_same(one: &Value, other: &Value) -> bool {
    let expiry = |cookie: &Value| cookie["expires"].as_f64().unwrap_or_default();
    ["name", "value", "domain", "path", "partitionKey"].iter().all(|key| one[key] == other[key])
        && (expiry(one) - expiry(other)).abs() < 1.0
}

async fn cookies(chrome: &Chrome, place: Value) -> Result<Vec<Value>> {
    Ok(chrome.root.call("Storage.getCookies", place).await?["cookies"].as_array().cloned().unwrap_or_default())
}

/// One by one, since the browser takes none of a list in which it dislikes one.
async fn set_cookies(chrome: &Chrome, place: Value, cookies: &[Value]) {
    let set = |cookie: &Value| {
        let mut request = place.clone();
        request["cookies"] = json!([cookie]);
        chrome.root.call("Storage.setCookies", request)
    };
    join_all(cookies.iter().map(set)).await;
}

/// A short-lived tab at an origin, for which nothing was requested: the router answers in the server's place.
struct BlankDocument<'a> {
    chrome: &'a Chrome,
    target: String,
    session: Session,
}

impl<'a> BlankDocument<'a> {
    async fn open(chrome: &'a Chrome, context: Option<&str>, origin: &str) -> Result<Self> {
        let target = chrome.create_target(context, None).await?;
        chrome.ledger.blank_documents.lock().unwrap().insert(target.clone(), String::new());
        let mut document = Self { chrome, target, session: chrome.root.clone() };
        let attach = json!({ "targetId": document.target, "flatten": true });
        document.session =
            chrome.root.child(chrome.root.call("Target.attachToTarget", attach).await?.text("sessionId"));
        let Self { target, session, .. } = &document;
        chrome.ledger.blank_documents.lock().unwrap().insert(target.clone(), session.id().into());
        session.tell("Network.enable", json!({}));
        session.tell("Network.setBypassServiceWorker", json!({ "bypass": true }));
        session.call("Fetch.enable", json!({})).await?;
        session.call("Page.navigate", json!({ "url": origin })).await?;
        Ok(document)
    }
}

impl Drop for BlankDocument<'_> {
    fn drop(&mut self) {
        self.chrome.close_target(&self.target);
        self.chrome.ledger.blank_documents.lock().unwrap().remove(&self.target);
    }
}
