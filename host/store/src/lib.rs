//! The disk: folders that no path leads out of, and the host's own small files.

mod blocking;
mod changes;
mod document;
mod lock;
mod name;
mod place;
mod profile;
mod quota;
mod replace;
mod stamp;
mod watch;

pub use blocking::blocking;
pub use document::Document;
pub use lock::Guard;
pub use place::{Entry, Place, Root};
pub use profile::ProfileFolder;
pub use quota::Quota;
pub use replace::{replace_file, replace_privately};
pub use stamp::Stamp;
