//! Browsers as processes: finding, starting, sharing and closing them.

pub mod chrome;
pub mod diagnosis;
pub mod endpoint;
pub mod keeper;
pub mod launch;
pub mod ledger;
pub mod loan;
pub mod profile;
pub mod seal;
pub mod snap;
pub mod trial;
