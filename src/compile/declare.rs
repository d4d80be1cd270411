//! Turns the text of a spec and its imports into a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Inputs;
use super::program::{Action, Global, Program, Statement};
use super::statements::Names;
use crate::eval::{Meaning, Resolver, Scope};
use crate::source::{Diagnostic, SourceFile, Span};
use crate::syntax::ast::{self, StatementKind};
use crate::syntax::statements;

const DEEPEST_IMPORT: usize = 32;
pub const MOST_ERRORS: usize = 20;

/// The names that a file gives its importers.
type Offered = Vec<(String, Span, Meaning)>;

struct Declarer<'a> {
    program: Program,
    inputs: &'a Inputs,
    /// What each imported file offers, or `None` while it is being read.
    imported: FxHashMap<PathBuf, Option<Offered>>,
    depth: usize,
    secondary_families: Vec<(usize, Span)>,
    used_families: FxHashSet<usize>,
    /// The first `option` statement with a cost, and those with none.
    priced: Option<Span>,
    unpriced: Vec<Span>,
}

/// `path` is the spec's own file, if it has one.
pub fn declare(file: SourceFile, folder: &Path, path: Option<&Path>, inputs: &Inputs) -> Program {
    let mut declarer = Declarer {
        program: Program::default(),
        inputs,
        imported: path
            .and_then(|path| inputs.access.files.real_path(path).ok())
            .map(|real| (real, None))
            .into_iter()
            .collect(),
        depth: 0,
        secondary_families: Vec::new(),
        used_families: FxHashSet::default(),
        priced: None,
        unpriced: Vec::new(),
    };
    let mut scope = Scope::default();
    declarer.file(file, folder, &mut scope);
    declarer.program.scope = scope;
    declarer.check_costs();
    declarer.warn_of_unused();
    declarer.program
}

impl Declarer<'_> {
    /// Gives the names that the file declares with `let`.
    fn file(&mut self, file: SourceFile, folder: &Path, scope: &mut Scope) -> Vec<String> {
        let (text, mut lets) = (file.text.clone(), Vec::new());
        let id = self.program.sources.add(file);
        Arc::make_mut(&mut self.program.folders).insert(id, folder.into());
        let parsed = statements(id, &text).map_err(|error| self.program.errors.push(error));
        for (statement, error) in parsed.into_iter().flatten() {
            self.program.errors.extend(error);
            self.program
                .errors
                .extend(self.inputs.control.check().err().map(Diagnostic::from));
            if self.program.errors.len() >= MOST_ERRORS
                || self.program.errors.last().is_some_and(Diagnostic::is_limit)
            {
                self.program.has_gaps = true;
                break;
            }
            if let StatementKind::Let(name, _) | StatementKind::Function(name, ..) = &statement.kind
            {
                lets.push(name.text.to_owned());
            }
            if let Err(error) = self.statement(&statement, folder, scope) {
                self.program.errors.push(error);
            }
        }
        lets
    }

    fn statement(
        &mut self,
        statement: &ast::Statement,
        folder: &Path,
        scope: &mut Scope,
    ) -> Result<(), Diagnostic> {
        let (program, span) = (&mut self.program, statement.span);
        match &statement.kind {
            StatementKind::Param(name, value) | StatementKind::Let(name, value) => {
                let global = program.globals.len();
                let is_param =
                    self.depth == 0 && matches!(statement.kind, StatementKind::Param(..));
                program.globals.push(Global {
                    name: name.text.into(),
                    is_param,
                    statement: program.statements.len(),
                    readers: Vec::new(),
                });
                self.add(span, scope, |names| {
                    Action::Define(global, names.resolver.expr(value))
                });
                scope.declare(name.text, name.span, Meaning::Global(global))
            }
            StatementKind::Function(name, parameters, body) => {
                let (meaning, errors) =
                    Resolver::new(scope, &program.sources).function(*name, parameters, body);
                program.errors.extend(errors);
                scope.declare(name.text, name.span, meaning)
            }
            StatementKind::Import(path, place) => {
                self.import(&folder.join(path), scope).map_err(|error| {
                    scope.is_partial = true;
                    error.label(*place, "imported here")
                })
            }
            StatementKind::Broken(names) => {
                let keyword = program.sources.text(span).split_whitespace().next();
                program.has_gaps |= !matches!(
                    keyword,
                    Some("let" | "param" | "assert" | "given" | "forbid" | "expect")
                );
                names
                    .iter()
                    .for_each(|name| _ = scope.declare(name, span, Meaning::Broken));
                Ok(())
            }
            _ if self.depth > 0 => Ok(()),
            StatementKind::Mode(mode) => once("mode", &mut program.mode, *mode, span),
            StatementKind::Goal(goal) => once("goal", &mut program.goal, *goal, span),
            kind => {
                self.add(span, scope, |names| names.action(kind));
                self.take_note();
                Ok(())
            }
        }
    }

    fn add(&mut self, span: Span, scope: &mut Scope, action: impl FnOnce(&mut Names) -> Action) {
        let program = &mut self.program;
        let mut names = Names {
            resolver: Resolver::new(scope, &program.sources),
            items: &mut program.item_families,
            options: &mut program.option_families,
            globals: &program.globals,
            has_gaps: program.has_gaps,
            is_broken: false,
        };
        let action = action(&mut names);
        let (mut needs, errors) = names.resolver.finish();
        needs.is_broken |= names.is_broken;
        program.errors.extend(errors);
        for &global in &needs.globals {
            program.globals[global]
                .readers
                .push(program.statements.len());
        }
        program.statements.push(Statement {
            action,
            span,
            needs,
        });
    }

    /// Keeps what the checks on the whole spec need from its newest statement.
    fn take_note(&mut self) {
        match self
            .program
            .statements
            .last()
            .map(|statement| &statement.action)
        {
            Some(Action::Items(items)) if items.secondary => {
                self.secondary_families.extend(
                    items
                        .selection
                        .references
                        .iter()
                        .map(|reference| (reference.family, reference.span)),
                );
            }
            Some(Action::Options(options)) => {
                self.used_families
                    .extend(options.entries.iter().map(|entry| entry.reference.family));
                match &options.cost {
                    Some(cost) => _ = self.priced.get_or_insert(cost.span),
                    None => self.unpriced.push(options.head),
                }
            }
            _ => {}
        }
    }

    fn import(&mut self, path: &Path, scope: &mut Scope) -> Result<(), Diagnostic> {
        let real = self.inputs.access.resolve(path)?;
        let offered = match self.imported.get(&real) {
            Some(Some(offered)) => offered.clone(),
            Some(None) => {
                let error =
                    Diagnostic::error("import-cycle", format!("{} imports itself", path.display()));
                return Err(error.help("move the shared `let`s to a file that imports neither"));
            }
            None if self.depth == DEEPEST_IMPORT => {
                let error = Diagnostic::error(
                    "too-deep",
                    format!("imports go more than {DEEPEST_IMPORT} deep"),
                );
                return Err(error.help("import the files side by side"));
            }
            None => {
                let file = self.inputs.encoding.decode(
                    &path.to_string_lossy(),
                    &self
                        .inputs
                        .access
                        .read(path, self.inputs.limits.source_bytes)?,
                )?;
                let (mut inner, errors) = (
                    Scope {
                        caches: scope.caches,
                        ..Scope::default()
                    },
                    self.program.errors.len(),
                );
                self.imported.insert(real.clone(), None);
                self.depth += 1;
                let lets = self.file(file, path.parent().unwrap_or(path), &mut inner);
                self.depth -= 1;
                scope.caches = inner.caches;
                scope.is_partial |= self.program.errors.len() > errors;
                let offered = lets.into_iter().filter_map(|name| {
                    inner
                        .names
                        .get(&name)
                        .map(|known| (name, known.span, known.meaning.clone()))
                });
                self.imported
                    .entry(real)
                    .or_default()
                    .insert(offered.collect())
                    .clone()
            }
        };
        for (name, span, meaning) in offered {
            scope.declare(&name, span, meaning)?;
            scope.names[&name].is_used = true;
        }
        Ok(())
    }

    fn check_costs(&mut self) {
        let Some(priced) = self.priced else { return };
        self.program.has_costs = true;
        self.program
            .errors
            .extend(self.unpriced.iter().map(|&head| {
                Diagnostic::error(
                    "missing-cost",
                    "another option has a cost, so this one needs one",
                )
                .label(head, "no cost")
                .label(priced, "a cost")
                .help("add `cost 0`, or its real cost, after the `}`")
            }));
    }

    /// A file of `let`s alone is a library, whose names are there for others.
    fn warn_of_unused(&mut self) {
        let program = &mut self.program;
        let is_library = program.item_families.is_empty();
        if program.statements.is_empty() && program.scope.names.is_empty() {
            program.warnings.push(
                Diagnostic::warning("empty-spec", "this spec declares nothing").help(
                    "its one solution is the empty cover; check that the file is the right one",
                ),
            );
        }
        for (name, declared) in
            program.scope.names.iter().filter(|(name, declared)| {
                !(declared.is_used || name.starts_with('_') || is_library)
            })
        {
            let help = format!("remove it, or call it `_{name}` to keep it");
            program.warnings.push(
                Diagnostic::warning("unused-name", format!("`{name}` is never used"))
                    .label(declared.span, "declared here")
                    .help(help),
            );
        }
        for &(family, span) in self
            .secondary_families
            .iter()
            .filter(|(family, _)| self.used_families.insert(*family))
        {
            let warning = Diagnostic::warning(
                "unused-item",
                format!(
                    "no option uses the secondary item `{}`",
                    program.item_families[family]
                ),
            );
            program.warnings.push(
                warning
                    .label(span, "it rules nothing out")
                    .help("add it to the options that must not share it, or remove it"),
            );
        }
    }
}

fn once<T>(
    keyword: &str,
    setting: &mut Option<(T, Span)>,
    value: T,
    span: Span,
) -> Result<(), Diagnostic> {
    match setting.replace((value, span)) {
        None => Ok(()),
        Some((_, first)) => Err(Diagnostic::error(
            "declared-twice",
            format!("a spec has one `{keyword}`"),
        )
        .label(span, "again here")
        .label(first, "first here")
        .help(format!("keep one; `--{keyword}` overrides it for a run"))),
    }
}
