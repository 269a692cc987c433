//! The operating system as a value, so that what is chosen by it can be tested for all three on any one.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Macos,
    Windows,
}

impl System {
    /// Any other Unix counts as Linux.
    pub const CURRENT: Self = match (cfg!(windows), cfg!(target_os = "macos")) {
        (true, _) => Self::Windows,
        (_, true) => Self::Macos,
        _ => Self::Linux,
    };
}
