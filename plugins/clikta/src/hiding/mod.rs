//! Hiding by what a thing is, and not by where it was.
//!
//! [`Rule`]s name values, kinds and elements, and a [`Blur`] knows what it covers. [`apply`] paints all that out of the
//! stored pictures, and a [`Censor`] takes it out of the words whenever they are told.

mod anchors;
pub mod blurs;
mod censor;
mod checks;
mod covers;
mod kinds;
mod painting;
mod rules;
mod selectors;
mod values;

pub use self::blurs::Blur;
pub use self::censor::Censor;
pub use self::checks::{UNSEARCHED, lost_selectors, unmatched, unsearched};
pub use self::painting::{Covered, apply, covers_of_rules};
pub use self::rules::{Hiding, Rule};
