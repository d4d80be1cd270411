//! The params that a spec declares.

use super::{Error, Spec};
use crate::source::Sources;
use crate::syntax::ast::{Expr, ExprKind, StatementKind};
use crate::{compile, syntax};

/// A `param` as it is written, from which a form can make a field.
///
/// ```
/// let spec = coverc::Spec::from_text("item a\n# Who is away.\nparam away = \"Ann\"");
/// let away = &spec.params()?[0];
/// assert_eq!((away.name(), away.comment()), ("away", "Who is away."));
/// assert_eq!((away.default(), away.argument()), ("\"Ann\"", "Ann"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    name: String,
    default: String,
    argument: String,
    comment: String,
}

impl Param {
    /// What `-D` and [`Spec::param`] call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The expression after its `=`.
    pub fn default(&self) -> &str {
        &self.default
    }

    /// The default as one would type it for [`Spec::param`]. A string, a grid or a list of words
    /// is its bare text, and anything else is its expression.
    pub fn argument(&self) -> &str {
        &self.argument
    }

    /// The comment at the end of its line, or else those just above it, unless they open the file.
    pub fn comment(&self) -> &str {
        &self.comment
    }
}

impl Spec {
    /// Its params in order. Nothing is evaluated, no other file is read, and a statement with a
    /// mistake in it is passed over.
    pub fn params(&self) -> Result<Vec<Param>, Error> {
        if self.matrix.is_some() {
            return Ok(Vec::new());
        }
        let file = self.read(self.inputs.limits.source_bytes);
        let mut sources = Sources::default();
        let file = sources.add(file.map_err(Error::of)?);
        let text = &*sources.file(file).text;
        compile::on_deep_stack(|| {
            let statements = syntax::statements(file, text);
            let mut params = Vec::new();
            let mut last_end = 0;
            for (statement, _) in statements.map_err(|error| Error::at(error, &sources))? {
                let place = statement.span.range();
                if let StatementKind::Param(name, value) = &statement.kind {
                    let default = &text[value.span.range()];
                    params.push(Param {
                        name: name.text.into(),
                        default: default.into(),
                        argument: bare_text(value).unwrap_or(default).into(),
                        comment: comment(&text[last_end..place.start], &text[place.end..]),
                    });
                }
                last_end = place.end;
            }
            Ok(params)
        })
    }
}

fn bare_text<'a>(default: &'a Expr) -> Option<&'a str> {
    match &default.kind {
        ExprKind::Text(text, _) => Some(text),
        ExprKind::Call(name, arguments) if matches!(name.text, "grid" | "words" | "lines") => {
            arguments.first().and_then(bare_text)
        }
        _ => None,
    }
}

/// `before` starts where the statement above ends, so its first line is not for this one.
pub(super) fn comment(before: &str, after: &str) -> String {
    fn remark(line: &str) -> Option<&str> {
        line.trim().strip_prefix('#').map(str::trim)
    }
    if let Some(trailing) = after.lines().next().and_then(remark) {
        return trailing.into();
    }
    let lines = Vec::from_iter(before.split('\n'));
    let mut above = Vec::from_iter(lines.iter().rev().skip(1).map_while(|line| remark(line)));
    if above.len() + 1 == lines.len() {
        match before.starts_with('#') {
            true => above.clear(),
            false => drop(above.pop()),
        }
    }
    above.reverse();
    above.join("\n")
}
