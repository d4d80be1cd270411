//! The library's public face. Everything here is kept from release to release.

mod builder;
mod error;
mod model;
mod results;
mod settings;
mod spec;

pub use builder::{Builder, OptionBuilder};
pub use error::Error;
pub use model::{Model, Solutions};
pub use results::{Answer, Checked, Choice, Count, Number, Solution};
pub use settings::{Canceller, Settings};
pub use spec::{Spec, assert_holds};

pub use crate::matrix::Goal;
pub use crate::model::Mode;
