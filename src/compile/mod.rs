//! Turns a spec into a model: declares its names, runs its statements, and lowers them to a matrix.

mod arguments;
mod asserts;
mod build;
mod claims;
mod declare;
mod evaluate;
mod facts;
mod goal;
mod inputs;
mod lower;
mod program;
mod rebind;
mod referee;
mod review;
mod rules;
mod shape;
mod spec;
mod statements;
#[cfg(test)]
mod tests;
mod unsolved;

pub use build::State;
pub use claims::{Claim, Test};
pub use facts::Fact;
pub use inputs::{Argument, Inputs, Param};
pub use lower::{costs_too_fine, whole_costs};
pub use rebind::{Elements, Rebinder, Supply};
pub use referee::{Penalty, Referee};
pub use spec::{Failure, Spec, on_deep_stack};
