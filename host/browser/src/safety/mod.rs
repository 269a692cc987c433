//! The rules that hold for every plugin: where a tab may go, what needs a confirmation, and what is masked.

pub mod destructive;
pub mod documents;
pub mod logins;
pub mod methods;
pub mod secrets;
