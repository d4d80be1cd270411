//! Solutions up to symmetry, for the models that have a meaning for it.

use num_bigint::BigUint;
use num_traits::One;

use crate::control::Control;
use crate::model::Model;
use crate::search::Symmetries;
use crate::source::Diagnostic;

/// Fails for a model with rules, whose matrix says how they were lowered and not what they mean.
pub fn require_items_alone(model: &Model) -> Result<(), Diagnostic> {
    let Some((span, what)) = (model.state.as_ref()).and_then(|state| state.program.first_rule)
    else {
        return Ok(());
    };
    let message = format!("distinct solutions are not defined for a spec with {what}");
    Err(Diagnostic::error("unsuited-distinct", message)
        .label(span, what)
        .note("symmetries are found among items and options alone")
        .help("say it with items and their bounds, or ask for all the solutions"))
}

pub fn symmetries(model: &Model, control: &Control) -> Result<Symmetries, Diagnostic> {
    require_items_alone(model)?;
    Ok(Symmetries::of(&model.problem, control)?)
}

/// Such as "8 symmetries". The identity is one.
pub fn in_words(order: &BigUint) -> String {
    match order.is_one() {
        true => "1 symmetry, the identity".to_owned(),
        false => format!("{order} symmetries"),
    }
}
