//! Values as people write them.

pub mod days;
pub mod numbers;
