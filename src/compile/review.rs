//! Checks on a spec's text, most of which need the whole of it.

use rustc_hash::FxHashSet;

use super::program::{Action, Program};
use crate::eval::Meaning;
use crate::source::Diagnostic;
use crate::syntax::ast;

pub fn review(program: &mut Program) {
    note_complete_families(program);
    let has_clashes = refuse_clashes(program);
    if explain_early_uses(program) || has_clashes {
        // Such a name was not taken for a family, so a wildcard in its index was not taken for one.
        let sources = &program.sources;
        (program.errors)
            .retain(|error| unknown_name(error).is_none_or(|span| sources.text(span) != "_"));
    }
    explain_items_as_values(program);
    warn_of_unused_names(program);
    warn_of_unused_items(program);
}

fn unknown_name(error: &Diagnostic) -> Option<crate::source::Span> {
    (error.code == "unknown-name").then(|| error.labels[0].span)
}

fn note_complete_families(program: &mut Program) {
    for (at, statement) in program.statements.iter().enumerate() {
        if let Action::Options(options) = &statement.action
            && let family = options.reference.family
            && let Some(known) = program.scope.families.get(&program.option_families[family])
            && known.closed_at.is_some()
        {
            program.completes.insert(family, at);
        }
    }
}

/// Among rules, an expression may not use a name that is both a value and a family.
fn refuse_clashes(program: &mut Program) -> bool {
    if program.first_rule.is_none() && program.shows.is_empty() {
        return false;
    }
    let mut clashing = FxHashSet::default();
    for (name, value) in &program.scope.names {
        if let Meaning::Global(global) = value.meaning
            && let Some(family) = program.scope.families.get(name)
            && let Some(used) = family.read_at.or(value.read_at)
        {
            clashing.insert(global);
            let message = format!("`{name}` is both a value and an option family");
            let error = Diagnostic::error("ambiguous-name", message)
                .label(used, "which one?")
                .label(value.span, "the value")
                .label(family.span, "the options")
                .help("rename one of them");
            program.errors.push(error);
        }
    }
    for statement in &mut program.statements {
        let needs = &mut statement.needs;
        needs.is_broken |= needs.globals.iter().any(|global| clashing.contains(global));
    }
    !clashing.is_empty()
}

/// Says so where an unknown name turned out to be a family that is declared further down.
fn explain_early_uses(program: &mut Program) -> bool {
    let mut has_any = false;
    for error in &mut program.errors {
        if let Some(used) = unknown_name(error)
            && let name = program.sources.text(used)
            && let Some(family) = program.scope.families.get(name)
            && family.span.file == used.file
        {
            has_any = true;
            *error = Diagnostic::error("unknown-name", format!("`{name}` is declared below"))
                .label(used, "used here")
                .label(family.span, "declared here")
                .help("a family is declared above its uses: move its `option` statements up");
        }
    }
    has_any
}

/// Says so where an unknown name is that of some items, unless it looks like a slip for a value.
fn explain_items_as_values(program: &mut Program) {
    for error in program.errors.iter_mut().filter(|it| it.slip.is_none()) {
        if let Some(used) = unknown_name(error)
            && let name = program.sources.text(used)
            && !program.scope.families.contains_key(name)
            && let Some(family) = program.item_families.get_index_of(name)
        {
            let mut declared = program.statements.iter().flat_map(|it| match &it.action {
                Action::Items(items) => &items.selection.references[..],
                _ => &[],
            });
            let declared = declared.find(|reference| reference.family == family);
            *error = Diagnostic::error("unknown-name", format!("`{name}` is an item, not a value"))
                .label(used, "used here")
                .label(declared.map_or(used, |it| it.span), "declared here")
                .help("only options can stand in an expression: name those that cover it");
        }
    }
}

/// Such a `draw` looks like a statement, yet each of the options above makes its mark.
pub fn warn_of_unindented_draws(program: &mut Program, options: &ast::Options) {
    for keyword in options.marks.iter().map(|mark| mark.keyword) {
        let statement = program.sources.text(options.head.to(keyword));
        if statement.ends_with("\ndraw") {
            let message = "this `draw` belongs to the `option` above it";
            let warning = Diagnostic::warning("unindented-draw", message)
                .label(keyword, "it starts a line, as a statement would")
                .label(options.head, "drawn whenever one of these is chosen")
                .help("for a mark that belongs to no option, write `show`; otherwise indent it");
            program.warnings.push(warning);
        }
    }
}

fn warn_of_unused_names(program: &mut Program) {
    let has_nothing =
        program.statements.is_empty() && program.claims.is_empty() && program.shows.is_empty();
    if has_nothing && program.scope.names.is_empty() {
        let warning = Diagnostic::warning("empty-spec", "this spec declares nothing")
            .help("its one solution is the empty cover; check that the file is the right one");
        program.warnings.push(warning);
    }
    // A file of `let`s alone is a library, whose names are there for others.
    if program.item_families.is_empty() && program.first_rule.is_none() {
        return;
    }
    for (name, declared) in &program.scope.names {
        // Among rules, a value that shares its name with a family is not allowed to be used.
        let is_barred = program.first_rule.is_some() && program.scope.families.contains_key(name);
        if !(declared.is_used || is_barred || name.starts_with('_')) {
            let warning = Diagnostic::warning("unused-name", format!("`{name}` is never used"))
                .label(declared.span, "declared here")
                .help(format!("remove it, or call it `_{name}` to keep it"));
            program.warnings.push(warning);
        }
    }
}

fn warn_of_unused_items(program: &mut Program) {
    let mut used = FxHashSet::default();
    let mut secondary = Vec::new();
    for statement in &program.statements {
        match &statement.action {
            Action::Items(items) if items.secondary => {
                secondary.extend(&items.selection.references)
            }
            Action::Options(options) => {
                used.extend(options.entries.iter().map(|entry| entry.reference.family))
            }
            _ => {}
        }
    }
    for reference in secondary {
        if used.insert(reference.family) {
            let name = &program.item_families[reference.family];
            let message = format!("no option uses the secondary item `{name}`");
            let warning = Diagnostic::warning("unused-item", message)
                .label(reference.span, "it rules nothing out")
                .help("add it to the options that must not share it, or remove it");
            program.warnings.push(warning);
        }
    }
}
