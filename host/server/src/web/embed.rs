//! Files inside the binary.

/// Pairs each name with the text of that file in one of this crate's folders.
macro_rules! embed {
    ($folder:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!("../../", $folder, "/", $name)))),*] };
}
pub(super) use embed;
