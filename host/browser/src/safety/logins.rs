//! The user's name and password in an address. They are kept from the page, and answer its site's challenge instead.

use std::collections::HashMap;
use std::sync::Mutex;

use backlot_gate::Login;
use backlot_shapes::Result;
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use super::secrets::Secrets;

/// Those that a family's tabs were given.
#[derive(Default)]
pub struct Logins(Mutex<HashMap<Origin, Login>>);

impl Logins {
    /// Takes the login out of an address, if it has one, and has its password masked.
    pub fn take_from(&self, url: &mut Url, secrets: &Secrets) -> Result<()> {
        if url.username().is_empty() && url.password().is_none() {
            return Ok(());
        }
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
        // With no password, the name is a token.
        secrets.typed(if password.is_empty() { &user } else { &password })?;
        // As a page repeats the header.
        secrets.typed(&format!("{user}:{password}"))?;
        self.0.lock().unwrap().insert(url.origin(), Login { user, password: password.into() });
        let _ = (url.set_password(None), url.set_username(""));
        Ok(())
    }

    pub fn at(&self, url: &Url) -> Option<Login> {
        self.0.lock().unwrap().get(&url.origin()).cloned()
    }
}

/// An address as it may be reported.
pub fn without_login(address: &str) -> String {
    match address.contains('@').then(|| Url::parse(address)) {
        Some(Ok(mut url)) if url.password().is_some() || !url.username().is_empty() => {
            let _ = (url.set_password(None), url.set_username(""));
            url.into()
        }
        _ => address.into(),
    }
}
