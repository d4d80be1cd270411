//! Reads what a caller gives for a param, as the kind of its default says.

use super::Argument;
use super::build::{Setting, State};
use super::program::Action;
use crate::data::{self, RecordKind};
use crate::eval::{Evaluated, Node, Resolver};
use crate::source::{Diagnostic, FileId, SourceFile, Span, normalise};
use crate::syntax;
use crate::value::{Kind, Value, json};

impl State {
    fn default_of(&self, param: usize) -> (&Node, &crate::eval::Needs) {
        let statement = &self.program.statements[self.program.globals[param].statement];
        match &statement.action {
            Action::Define(_, node) => (node, &statement.needs),
            _ => unreachable!("a global's statement defines it"),
        }
    }

    /// A default that loads a file is not run: its outermost call gives the kind.
    pub fn kind_of(&mut self, param: usize) -> Evaluated<RecordKind> {
        let (node, needs) = self.default_of(param);
        if needs.loads_files {
            return Ok(match node.outermost_call() {
                Some(("grid", _)) => RecordKind::Grid { is_square: true },
                Some(("load", [path, ..]))
                    if data::is_data_file(
                        self.machine
                            .sources
                            .text(path.span)
                            .trim_matches('"')
                            .as_ref(),
                    ) =>
                {
                    RecordKind::Expression
                }
                Some(("load" | "trim" | "lower" | "upper" | "join" | "str", _)) => RecordKind::Text,
                _ => RecordKind::Expression,
            });
        }
        Ok(match self.default_value(param)? {
            Some(Value::Text(_)) => RecordKind::Text,
            Some(Value::Grid(grid)) => RecordKind::Grid {
                is_square: grid.rows() == grid.cols(),
            },
            _ => RecordKind::Expression,
        })
    }

    /// `None` if working it out would take a file or the options.
    fn default_value(&mut self, param: usize) -> Evaluated<Option<Value>> {
        let (node, needs) = self.default_of(param);
        if needs.loads_files || self.program.needs_options(needs) {
            return Ok(None);
        }
        let node = node.clone();
        let needs = needs.clone();
        self.machine
            .statement(&needs, |machine| machine.eval(&node).map(Some))
    }

    /// Says so if the error is about a list that was given for a number.
    pub(super) fn blame_arguments(&self, error: Diagnostic) -> Diagnostic {
        let is_quoted = |&&param: &&usize| {
            let value = &self.machine.globals[param];
            let mut texts = error
                .labels
                .iter()
                .map(|label| &label.text)
                .chain([&error.message]);
            value.kind() == Kind::List && texts.any(|text| text.contains(&value.brief()))
        };
        let Some(&param) = self.listed_numbers.iter().find(is_quoted) else {
            return error;
        };
        let name = &self.program.globals[param].name;
        let list = self.machine.globals[param].brief();
        error
            .note(format!(
                "`{name}` was given as the list {list}, and its default is a number"
            ))
            .help(format!(
                "give one number; to try each of several, use `--each {name}={list}`"
            ))
    }

    pub fn read_argument(&mut self, param: usize, argument: &Argument) -> Evaluated {
        let kind = self.kind_of(param)?;
        let name = self.program.globals[param].name.clone();
        let file = match argument {
            Argument::Text(text) => SourceFile::new(format!("-D {name}"), &*normalise(text)),
            Argument::Value(value) => match (kind, value.as_str()) {
                (RecordKind::Grid { .. }, Some(text)) => SourceFile::new(&*name, &*normalise(text)),
                (RecordKind::Grid { .. }, None) => SourceFile::new(&*name, json::value(value)),
                _ => return Ok(value.clone()),
            },
            Argument::File(path) => {
                let shown = path.to_string_lossy();
                let bytes =
                    (self.machine.access).read_named(path, self.machine.limits.data_bytes)?;
                match kind {
                    RecordKind::Grid { is_square } => {
                        return self
                            .machine
                            .loader()
                            .grid_file(&shown, &bytes, &name, is_square);
                    }
                    RecordKind::Expression if data::is_data_file(path) => {
                        return self.machine.loader().load(&shown, &bytes, None);
                    }
                    _ => self.machine.encoding.decode(&shown, &bytes)?,
                }
            }
        };
        let file = self.machine.sources.add(file);
        let value = self.read_text(param, kind, file)?;
        if value.kind() == Kind::List
            && self
                .default_value(param)?
                .is_some_and(|usual| usual.kind() == Kind::Number)
        {
            self.listed_numbers.push(param);
        }
        Ok(value)
    }

    pub fn read_text(&mut self, param: usize, kind: RecordKind, file: FileId) -> Evaluated {
        let name = &self.program.globals[param].name;
        if let RecordKind::Grid { is_square } = kind {
            return self.machine.loader().saved_grid(file, name, is_square);
        }
        let text = self.machine.sources.file(file).text.clone();
        let whole = Span::new(file, 0..text.len());
        let as_typed = || Value::from(&*text).at(whole);
        if kind == RecordKind::Text {
            return Ok(as_typed());
        }
        // A word list is given as its default is made, unless it is written as a list.
        if let Some((cut @ ("words" | "lines"), _)) = self.default_of(param).0.outermost_call()
            && !(text.trim_start().starts_with('[') || text.contains("(\""))
        {
            return self.machine.apply(cut, as_typed(), whole);
        }
        let context = format!(
            "`{name}` is read as an expression, since its default is neither a string nor a grid"
        );
        self.read_expression(param, file, &context)
    }

    /// It may use the names above the param. `context` is a note for any mistake in it.
    pub fn read_expression(&mut self, param: usize, file: FileId, context: &str) -> Evaluated {
        let name = &self.program.globals[param].name;
        let text = self.machine.sources.file(file).text.clone();
        let whole = Span::new(file, 0..text.len());
        let noted = |error: Diagnostic| error.note(context);
        let expr = syntax::expression(file, &text).map_err(noted)?;
        let mut scope = self.program.scope.clone();
        scope
            .names
            .truncate(scope.names.get_index_of(name).unwrap_or(0));
        scope.families.clear();
        let mut resolver = Resolver::new(&mut scope, &self.machine.sources);
        let node = resolver.expr(&expr);
        let (needs, errors) = resolver.finish();
        errors
            .into_iter()
            .next()
            .map_or(Ok(()), |error| Err(noted(error)))?;
        if self.program.needs_options(&needs) {
            let message = format!("what is given for `{name}` cannot depend on the options");
            return Err(Diagnostic::error("open-value", message)
                .label(whole, "this reads a value that does")
                .help("give the value itself"));
        }
        let is_awaited = |setting: &Setting| matches!(setting, Setting::Awaited);
        if self.settings.iter().any(is_awaited)
            && needs.globals.iter().any(|&global| self.is_lost[global])
        {
            let message =
                format!("what is given for `{name}` cannot depend on another param's values");
            return Err(Diagnostic::error("swept-value", message)
                .label(whole, "this reads a value that does")
                .help("give the values themselves"));
        }
        self.machine
            .statement(&needs, |machine| machine.eval(&node))
    }
}
