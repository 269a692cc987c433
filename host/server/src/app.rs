//! The state of the HTTP server, which every handler is given.

use std::sync::Arc;

use backlot_runtime::Runtime;
use backlot_store::blocking;

use crate::access::Access;
use crate::web::{PublicUrl, Site};

pub struct App {
    pub runtime: Runtime,
    pub access: Access,
    pub public_url: Option<PublicUrl>,
}

impl App {
    /// The origin to put in an address that is handed to others.
    pub fn origin_for_others(&self, site: &Site) -> String {
        self.public_url.as_ref().map_or_else(|| site.origin(), PublicUrl::origin)
    }

    /// Works on the files of [`Access`], which may wait for a lock or the disk, off the async threads.
    pub async fn with_access<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Access) -> T + Send + 'static,
    ) -> T {
        let app = self.clone();
        blocking(move || work(&app.access)).await
    }
}
