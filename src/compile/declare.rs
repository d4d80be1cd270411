//! Turns the text of a spec and its imports into a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::program::{Action, Global, Program, Statement};
use super::statements::Names;
use super::{Inputs, review};
use crate::eval::{FamilyName, Meaning, Needs, Resolver, Scope, Target};
use crate::source::{Diagnostic, FileId, SourceFile, Span, normalise};
use crate::syntax::ast::{self, StatementKind};
use crate::syntax::{self, MOST_ERRORS, statements};

const DEEPEST_IMPORT: usize = 32;

/// A file, and the names that it gives its importers.
type Offered = (FileId, Vec<(String, Span, Meaning)>);

struct Declarer<'a> {
    program: Program,
    inputs: &'a Inputs,
    /// What each imported file offers, or `None` while it is being read.
    imported: FxHashMap<PathBuf, Option<Offered>>,
    depth: usize,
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
    };
    let mut scope = Scope::default();
    scope.mentions.is_kept = inputs.keeps_mentions;
    declarer.file(file, folder, &mut scope);
    if let Some(text) = &inputs.expression {
        declarer.expression(text, folder, &mut scope);
    }
    declarer.program.scope = scope;
    review::review(&mut declarer.program);
    declarer.program
}

impl Declarer<'_> {
    /// Gives the file's id, and the names that it declares with `let`.
    fn file(
        &mut self,
        file: SourceFile,
        folder: &Path,
        scope: &mut Scope,
    ) -> (FileId, Vec<String>) {
        let text = file.text.clone();
        let mut lets = Vec::new();
        let id = self.program.sources.add(file);
        Arc::make_mut(&mut self.program.folders).insert(id, folder.into());
        let parsed = statements(id, &text).map_err(|error| {
            scope
                .mentions
                .add_statement(Span::new(id, 0..text.len()), false);
            self.program.errors.push(error)
        });
        for (statement, error) in parsed.into_iter().flatten() {
            self.program.errors.extend(error);
            self.program
                .errors
                .extend(self.inputs.control.check().err().map(Diagnostic::from));
            // An editor wants the names below the errors too.
            if self.program.errors.len() >= MOST_ERRORS && !scope.mentions.is_kept
                || self.program.errors.last().is_some_and(Diagnostic::is_limit)
            {
                self.program.gaps.exist = true;
                self.program.gaps.are_everywhere = true;
                let rest = Span::new(id, statement.span.range().start..text.len());
                scope.mentions.add_statement(rest, false);
                break;
            }
            let is_read = !matches!(statement.kind, StatementKind::Broken(_));
            scope.mentions.add_statement(statement.span, is_read);
            if let StatementKind::Let(name, _) | StatementKind::Function(name, ..) = &statement.kind
            {
                lets.push(name.text.to_owned());
            }
            if let Err(error) = self.statement(&statement, folder, scope) {
                self.program.errors.push(error);
            }
        }
        (id, lets)
    }

    /// Defines a last global, which has no name.
    fn expression(&mut self, text: &str, folder: &Path, scope: &mut Scope) {
        let text = normalise(text);
        let file = self.program.sources.add(SourceFile::new("EXPR", &*text));
        Arc::make_mut(&mut self.program.folders).insert(file, folder.into());
        match syntax::expression(file, &text) {
            Ok(value) => _ = self.define("", false, &value, value.span, scope),
            Err(error) => self.program.errors.push(error),
        }
    }

    /// Adds a global, and the statement at `span` that gives it its value.
    fn define(
        &mut self,
        name: &str,
        is_param: bool,
        value: &ast::Expr,
        span: Span,
        scope: &mut Scope,
    ) -> usize {
        let program = &mut self.program;
        let global = program.globals.len();
        if is_param {
            program.params.entry(name.into()).or_insert(global);
        }
        program.globals.push(Global {
            name: name.into(),
            is_param,
            statement: program.statements.len(),
            readers: Vec::new(),
        });
        self.add(span, scope, |names| {
            Action::Define(global, names.resolver.expr(value))
        });
        global
    }

    fn statement(
        &mut self,
        statement: &ast::Statement,
        folder: &Path,
        scope: &mut Scope,
    ) -> Result<(), Diagnostic> {
        let program = &mut self.program;
        let span = statement.span;
        match &statement.kind {
            StatementKind::Param(name, value) | StatementKind::Let(name, value) => {
                let is_param =
                    self.depth == 0 && matches!(statement.kind, StatementKind::Param(..));
                let global = self.define(name.text, is_param, value, span, scope);
                declare_name(*name, Meaning::Global(global), scope)
            }
            StatementKind::Function(name, parameters, body) => {
                let (meaning, errors) =
                    Resolver::new(scope, &program.sources).function(*name, parameters, body);
                program.errors.extend(errors);
                declare_name(*name, meaning, scope)
            }
            StatementKind::Import(path, place) => self
                .import(&folder.join(path), *place, scope)
                .map_err(|error| {
                    scope.is_partial = true;
                    error.label(*place, "imported here")
                }),
            StatementKind::Broken(names) => {
                self.pass_over(span, names, scope);
                Ok(())
            }
            _ if self.depth > 0 => Ok(()),
            StatementKind::Mode(mode) => once("mode", &mut program.mode, *mode, span),
            StatementKind::Picture(lattice) => {
                once("picture", &mut program.picture, *lattice, span)
            }
            kind @ StatementKind::Goal(goal, ranks) => {
                once("goal", &mut program.goal, *goal, span)?;
                program.minimises_cost =
                    (ranks.iter()).any(|rank| !rank.is_max && rank.measure.is_none());
                if ranks.len() > 1 || ranks.iter().any(|rank| rank.measure.is_some()) {
                    program
                        .first_rule
                        .get_or_insert((span, "a goal expression"));
                    self.add(span, scope, |names| names.action(kind));
                }
                Ok(())
            }
            StatementKind::Show(mark) => {
                let show = self.resolve(scope, |names| names.mark(mark));
                self.program.shows.push(show);
                Ok(())
            }
            StatementKind::Expect(expect) => {
                let (expect, needs) = self.resolve(scope, |names| names.expect(expect));
                self.program.claims.push((expect, needs, span));
                Ok(())
            }
            kind @ StatementKind::Option(options) => {
                review::warn_of_unindented_draws(program, options);
                self.note_options(options, scope);
                self.add(span, scope, |names| names.action(kind));
                refuse_growth(options, scope)
            }
            kind => {
                if let StatementKind::Require(..) = kind {
                    program.first_rule.get_or_insert((span, "a rule"));
                }
                if let StatementKind::Penalty(..) = kind {
                    program.first_rule.get_or_insert((span, "a penalty"));
                    program.first_penalty.get_or_insert(span);
                }
                self.add(span, scope, |names| names.action(kind));
                Ok(())
            }
        }
    }

    /// Allows for what a statement that could not be read may have said, so that no other is blamed.
    fn pass_over(&mut self, span: Span, names: &[ast::Name], scope: &mut Scope) {
        let program = &mut self.program;
        match syntax::first_word(program.sources.text(span)) {
            "let" | "param" => {
                for name in names {
                    (scope.mentions).add(name.span, Target::Declared(name.span), true);
                }
            }
            "import" => scope.is_partial = true,
            "penalty" => _ = program.first_penalty.get_or_insert(span),
            "assert" | "given" | "forbid" | "require" | "show" | "picture" | "expect" => {}
            keyword => {
                let gaps = &mut program.gaps;
                gaps.exist = true;
                gaps.have_items |= matches!(keyword, "item" | "primary" | "secondary");
                gaps.are_everywhere |= keyword == "mode";
                gaps.names.extend(names.iter().map(|name| name.text.into()));
            }
        }
        for name in names {
            scope.guess(name.text, name.span);
        }
    }

    /// Brings the family into sight, and keeps what the checks on the whole spec need.
    fn note_options(&mut self, options: &ast::Options, scope: &mut Scope) {
        let program = &mut self.program;
        match &options.cost {
            Some(cost) => _ = program.priced.get_or_insert(cost.span),
            None => program.unpriced.push(options.head),
        }
        if options.is_switch {
            program.first_rule.get_or_insert((options.head, "a switch"));
        }
        if let Some(reference) = &options.reference {
            let name = reference.name.text;
            let (family, _) = program.option_families.insert_full(name.into());
            scope.families.entry(name.into()).or_insert(FamilyName {
                family,
                span: options.head,
                read_at: None,
                closed_at: None,
            });
        }
    }

    fn resolve<T>(&mut self, scope: &mut Scope, work: impl FnOnce(&mut Names) -> T) -> (T, Needs) {
        let program = &mut self.program;
        let mut names = Names {
            resolver: Resolver::new(scope, &program.sources),
            items: &mut program.item_families,
            options: &mut program.option_families,
            globals: &program.globals,
            params: &program.params,
            gaps: &program.gaps,
            is_broken: false,
        };
        let resolved = work(&mut names);
        let (mut needs, errors) = names.resolver.finish();
        needs.is_broken |= names.is_broken;
        program.errors.extend(errors);
        (resolved, needs)
    }

    fn add(&mut self, span: Span, scope: &mut Scope, action: impl FnOnce(&mut Names) -> Action) {
        let (action, needs) = self.resolve(scope, action);
        let program = &mut self.program;
        for &global in &needs.globals {
            program.globals[global]
                .readers
                .push(program.statements.len());
        }
        program.statements.push(Statement {
            action,
            span,
            is_late: program.needs_options(&needs),
            needs,
        });
    }

    fn import(&mut self, path: &Path, place: Span, scope: &mut Scope) -> Result<(), Diagnostic> {
        let real = self.inputs.access.resolve(path)?;
        let (id, offered) = match self.imported.get(&real) {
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
                let mut inner = Scope {
                    caches: scope.caches,
                    mentions: std::mem::take(&mut scope.mentions),
                    ..Scope::default()
                };
                let errors = self.program.errors.len();
                self.imported.insert(real.clone(), None);
                self.depth += 1;
                let (id, lets) = self.file(file, path.parent().unwrap_or(path), &mut inner);
                self.depth -= 1;
                scope.caches = inner.caches;
                scope.mentions = inner.mentions;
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
                    .insert((id, offered.collect()))
                    .clone()
            }
        };
        scope.mentions.add_use(place, Target::File(id));
        for (name, span, meaning) in offered {
            scope.declare(&name, span, meaning)?;
            scope.names[&name].is_used = true;
        }
        Ok(())
    }
}

fn declare_name(name: ast::Name, meaning: Meaning, scope: &mut Scope) -> Result<(), Diagnostic> {
    (scope.mentions).add(name.span, Target::Declared(name.span), true);
    scope.declare(name.text, name.span, meaning)
}

fn refuse_growth(options: &ast::Options, scope: &Scope) -> Result<(), Diagnostic> {
    let name = options
        .reference
        .as_ref()
        .map_or("", |reference| reference.name.text);
    let Some(named) = scope.families.get(name).and_then(|known| known.closed_at) else {
        return Ok(());
    };
    let message = format!("`{name}` cannot grow, since an expression or a `_` has named it");
    Err(Diagnostic::error("family-grows", message)
        .label(options.head, "more options here")
        .label(named, "named here, which must mean all of them")
        .help(format!(
            "put every `option {name}` statement above the first use of `{name}`"
        )))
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
        .help(match keyword {
            "picture" => "keep one".into(),
            _ => format!("keep one; `--{keyword}` overrides it for a run"),
        })),
    }
}
