//! The library's public face. Everything here is kept from release to release.

mod analysis;
mod batch;
mod builder;
mod cases;
mod check;
mod checked;
mod checkpoint;
mod distinct;
mod error;
mod examples;
mod extreme;
mod format;
mod goals;
mod model;
mod number;
mod params;
mod printer;
mod records;
mod results;
mod setting;
mod settings;
mod shard;
mod solution;
mod solutions;
mod spec;
mod value;

pub use analysis::{
    Analysis, Call, Completion, Edit, Fact, Label, Outline, Place, Position, Problem, Severity,
    Symbol, SymbolKind, Use,
};
pub use batch::{Batch, BatchSummary};
pub use builder::{Builder, OptionBuilder};
pub use check::Check;
pub use checked::{CheckReport, Checked};
pub use checkpoint::Checkpoint;
pub use distinct::Distinct;
pub use error::Error;
pub use examples::Example;
pub use extreme::Extreme;
pub use format::Formatted;
pub use goals::{Penalty, Score};
pub use model::{Model, Size};
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::BigRational;
pub use number::{Count, Number};
pub use params::Param;
pub use printer::Printer;
pub use results::{Answer, Outcome, Tally};
pub use setting::{Clues, Possible};
pub use settings::{Canceller, Progress, Settings};
pub use shard::{Merged, Shard, ShardResult};
pub use solution::{Choice, Item, Solution};
pub use solutions::Solutions;
pub use spec::{Spec, assert_holds};
pub use value::Value;

pub use crate::check::CheckStatus;
pub use crate::check::formats::Format as CheckFormat;
pub use crate::control::{Host, Stop};
pub use crate::formats::export::Format as ExportFormat;
pub use crate::formats::plain::Format as MatrixFormat;
pub use crate::matrix::Goal;
pub use crate::model::Mode;
pub use crate::query::{Status, Wanted};
pub use crate::report::Format;
pub use crate::search::{Cpu, Engine};
pub use crate::source::{Disk, Draft, FileSystem, MemoryFiles};
