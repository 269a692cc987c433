//! What a page sends says what it does. A demonstration's writes are [`learn`]ed, and at replay the [`Ledger`] checks
//! each before it leaves and follows it to its answer.

mod answer;
mod assess;
mod check;
mod compare;
mod input;
mod learn;
mod ledger;
mod picked;
mod report;
mod request;
mod roles;
mod shape;
mod standing;
#[cfg(test)]
mod tests;

pub use self::input::Input;
pub use self::learn::{Shown, Sighting, Watched, learn};
pub use self::ledger::{Begun, Found, Halt, Ledger, Mode, Objection};
pub(crate) use self::picked::generalise;
pub use self::report::{Effect, Report, WriteRecord};
pub use self::shape::{AnswerShape, Carried, Expected, Form, Role};
pub use self::standing::{Basis, Standing};
