//! What a server asks before it gives a page: a login by HTTP authentication, or trust in its certificate.

use std::sync::Arc;

use backlot_gate::Login;
use backlot_policy::origin_of;
use backlot_shapes::browser::Message;
use backlot_shapes::{Error, Result};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use url::Url;

use crate::cdp::{Fields, Session};
use crate::family::Family;
use crate::tab::Tab;
use crate::tab::state::{Challenge, push_some};

/// Takes in `Fetch.authRequired`.
pub fn login_asked(family: &Arc<Family>, tab: &Arc<Tab>, session: &Session, params: Value) {
    let (family, tab, session) = (family.clone(), tab.clone(), session.clone());
    tokio::spawn(async move {
        let (id, challenge) = (params.text("requestId"), &params["authChallenge"]);
        let site = Url::parse(challenge.text("origin")).ok().filter(|_| challenge.text("source") != "Proxy");
        let is_again = tab.update(|state| !state.challenged.insert(id.into()));
        let found = match &site {
            Some(site) => login_for(&family, &tab, site, is_again).await,
            None => Err(Error::unavailable("The system's proxy asks for a login. Give it in the proxy's address.")),
        };
        let response = match found {
            Ok(Login { user, password }) => {
                json!({ "response": "ProvideCredentials", "username": user, "password": password.expose_secret() })
            }
            Err(error) => {
                if params.text("resourceType") == "Document" && params.text("frameId") == tab.target {
                    note_unanswered(&family, &tab, error);
                }
                json!({ "response": if family.chrome.visible { "Default" } else { "CancelAuth" } })
            }
        };
        session.tell("Fetch.continueWithAuth", json!({ "requestId": id, "authChallengeResponse": response }));
    });
}

/// A login that was refused is not tried again, which might lock its account.
async fn login_for(family: &Family, tab: &Tab, site: &Url, is_again: bool) -> Result<Login> {
    let (gate, origin) = (tab.gate(), origin_of(site));
    let found = match family.logins.at(site) {
        Some(login) => Some(("that the address gave".into(), login)),
        None => gate.login_at(site).await?.map(|(name, login)| (format!("of the secret {name:?}"), login)),
    };
    match found {
        Some((source, _)) if is_again => {
            Err(Error::unavailable(format!("{origin} refused the user's name and password {source}. Check them.")))
        }
        Some((_, login)) => Ok(login),
        None => Err(Error::unavailable(format!(
            "{origin} asks for a user's name and password, by HTTP authentication. Keep them as USER:PASSWORD with \
             `backlot secret set site`, and add this to `secrets` under [plugins.{}] in policy.toml: \
             site = {{ kind = \"basic\", origins = [{origin:?}] }}",
            gate.plugin()
        ))),
    }
}

/// Takes note that the tab's own document is kept back.
fn note_unanswered(family: &Family, tab: &Tab, error: Error) {
    let (kind, text, challenge) = match family.chrome.visible {
        true => ("status", "The browser asks the user for a name and a password.".into(), Challenge::Asked),
        false => ("error", error.message.clone(), Challenge::Unmet(error)),
    };
    tab.update(|state| {
        state.note(|effects| push_some(&mut effects.messages, Message { kind: kind.into(), text }));
        state.next_challenge = Some(challenge);
    });
    if family.chrome.visible {
        tab.session.tell("Page.bringToFront", json!({}));
    }
}

/// Takes in `Security.certificateError`, which comes only while the grant names some origin.
pub fn certificate_doubted(tab: &Tab, session: &Session, params: &Value) {
    let judged = Url::parse(params.text("requestURL")).map(|url| tab.gate().check_untrusted_certificate(&url));
    let action = if matches!(judged, Ok(Ok(()))) { "continue" } else { "cancel" };
    if action == "cancel" {
        let doubt = (params.text("requestURL").into(), format!("net::{}", params.text("errorType")));
        tab.update(|state| state.acting.as_mut().map(|acting| acting.refused_certificate = Some(doubt)));
    }
    session.tell("Security.handleCertificateError", json!({ "eventId": params["eventId"], "action": action }));
}
