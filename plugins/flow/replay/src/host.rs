//! All that a replay asks of the outside.

use std::time::Duration;

use backlot_sdk::browser::{
    self, ActOptions, Action, Elements, Facts, Outcome, Page, PageInfo, Picture, PictureOptions, Query, Read, Reading,
    Target, Verdict, Waited, WatchWrites, Write, Writes,
};
use backlot_sdk::{Result, settings, system};

use crate::upload_path;

/// Says of each held write whether it leaves.
pub(crate) type Judge = Box<dyn FnMut(&Write) -> Verdict>;

/// The browser and the clock. Each method is the SDK's function of its name, unless it says otherwise.
pub(crate) trait Host {
    fn elapsed(&self) -> Duration;
    fn now(&self) -> u64;
    fn sleep(&self, time: Duration) -> Result<()>;
    fn pages(&self) -> Result<Vec<PageInfo>>;
    fn describe(&self, page: &Page, query: &Query) -> Result<Elements>;
    fn read(&self, page: &Page, request: &Read) -> Result<Reading>;
    fn close(&self, page: &Page) -> Result<()>;
    fn facts(&self, page: &Page) -> Result<Facts>;
    fn text(&self, page: &Page) -> Result<String>;
    fn hold_writes(&self, page: &Page, options: &WatchWrites, judge: Judge) -> Result<()>;
    fn writes(&self, page: &Page, since: u64, timeout: Duration) -> Result<Writes>;
    fn picture(&self, page: &Page, options: &PictureOptions) -> Result<Picture>;
    fn wait_for_change(&self, page: &Page, revision: &str, timeout: Duration) -> Result<Waited>;
    fn navigate(&self, page: &Page, url: &str, options: &ActOptions) -> Result<Outcome>;
    fn act(&self, page: &Page, action: Action, target: Target, options: &ActOptions) -> Result<Outcome>;
    /// Types the host secret of this name or, if there is none, the text itself, as a secret.
    fn type_secret(&self, page: &Page, secret: &str, target: Target, options: &ActOptions) -> Result<Outcome>;
    /// `files` are the values of file parameters.
    fn upload(&self, page: &Page, files: &[String], target: Target, options: &ActOptions) -> Result<Outcome>;
}

/// The host that the plugin runs in.
pub(crate) struct Sdk;

impl Host for Sdk {
    fn elapsed(&self) -> Duration {
        system::elapsed()
    }

    fn now(&self) -> u64 {
        system::now()
    }

    fn sleep(&self, time: Duration) -> Result<()> {
        system::sleep(time)
    }

    fn pages(&self) -> Result<Vec<PageInfo>> {
        browser::pages()
    }

    fn describe(&self, page: &Page, query: &Query) -> Result<Elements> {
        page.describe(query)
    }

    fn read(&self, page: &Page, request: &Read) -> Result<Reading> {
        page.read(request)
    }

    fn close(&self, page: &Page) -> Result<()> {
        page.close()
    }

    fn facts(&self, page: &Page) -> Result<Facts> {
        page.facts()
    }

    fn text(&self, page: &Page) -> Result<String> {
        page.text()
    }

    fn hold_writes(&self, page: &Page, options: &WatchWrites, judge: Judge) -> Result<()> {
        page.hold_writes(options, judge)
    }

    fn writes(&self, page: &Page, since: u64, timeout: Duration) -> Result<Writes> {
        page.writes(since, timeout)
    }

    fn picture(&self, page: &Page, options: &PictureOptions) -> Result<Picture> {
        page.picture(options)
    }

    fn wait_for_change(&self, page: &Page, revision: &str, timeout: Duration) -> Result<Waited> {
        page.wait_for_change(revision, timeout)
    }

    fn navigate(&self, page: &Page, url: &str, options: &ActOptions) -> Result<Outcome> {
        page.navigate(url, options)
    }

    fn act(&self, page: &Page, action: Action, target: Target, options: &ActOptions) -> Result<Outcome> {
        page.act(action, target, options)
    }

    fn type_secret(&self, page: &Page, secret: &str, target: Target, options: &ActOptions) -> Result<Outcome> {
        match backlot_sdk::context().page_secrets.iter().any(|name| name == secret) || settings::has_secret(secret) {
            true => page.type_secret(secret, target, options),
            false => page.act(Action::Type { text: secret.into(), append: false, secret: true }, target, options),
        }
    }

    fn upload(&self, page: &Page, files: &[String], target: Target, options: &ActOptions) -> Result<Outcome> {
        page.upload(&files.iter().map(|file| upload_path(file)).collect::<Result<Vec<_>>>()?, target, options)
    }
}
