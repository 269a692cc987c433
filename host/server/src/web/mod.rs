//! What every handler may use: the server's addresses, its answers, its pages and their assets.

mod answers;
pub mod assets;
mod embed;
pub mod page;
mod site;

pub use answers::{failure, refusal};
pub use site::{PublicUrl, Site};
