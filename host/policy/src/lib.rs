//! The policy: parsing and matching, with no I/O.

pub mod address;
pub mod edit;
mod file;
mod grants;
mod origin;
mod resolve;
mod ticket;
mod values;
pub mod words;

pub use file::{Destructive, Permission, PolicyFile, SecretKind};
pub use grants::{BrowserGrant, FolderGrant, FolderPath, Grants, Limits, RoutesGrant, SecretGrant};
pub use origin::{OriginList, Origins, origin_of};
pub use resolve::{Environment, Policy};
pub use ticket::split_ticket;
pub use values::{Digest, Mount, Size};
