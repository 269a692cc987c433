//! The policy: parsing and matching, with no I/O.

pub mod address;
pub mod document;
mod dropped;
pub mod edit;
mod environment;
mod file;
mod grants;
mod need;
mod origin;
mod remedy;
mod resolve;
pub mod signatures;
mod ticket;
mod values;
pub mod words;

pub use document::difference;
pub use dropped::{Dropped, dropped};
pub use environment::Environment;
pub use file::{Destructive, Permission, PolicyFile, SecretKind, Writes};
pub use grants::{BrowserGrant, FolderGrant, FolderPath, Grants, Limits, RoutesGrant, SecretGrant};
pub use need::Need;
pub use origin::{OriginList, Origins, origin_of};
pub use remedy::Remedy;
pub use resolve::Policy;
pub use ticket::split_ticket;
pub use values::{Digest, Mount, Size};
