//! Lays a spec out in the one style. Only the white space between tokens changes.
//!
//! `walk` turns a statement's tree into tokens, `breaks` settles which of them start a line, `page`
//! gathers the lines with their comments, and `align` pads tables. `outline` checks the result.

mod align;
mod breaks;
mod outline;
mod page;
mod scan;
mod token;
mod walk;

use super::statements;
use crate::source::{Diagnostic, FileId, normalise};
use outline::Outline;
use page::Page;
use scan::Scanner;

/// The text laid out afresh, or its mistakes. Its line ends are `\n`, and its accents stay as they
/// are typed. Spans are into the text as [`normalise`] gives it.
pub fn format(file: FileId, typed: &str) -> Result<String, Vec<Diagnostic>> {
    let source = normalise(typed);
    let before = Outline::of(file, &source)?;
    let formatted = lay_out(file, typed).filter(|formatted| {
        formatted == typed
            || Outline::of(file, &normalise(formatted)).is_ok_and(|after| after == before)
    });
    formatted.ok_or_else(|| {
        let message = "formatting would change what this spec says, so it is left as it is";
        vec![
            Diagnostic::error("internal-error", message)
                .help("this is a bug in coverc; please report it"),
        ]
    })
}

fn lay_out(file: FileId, text: &str) -> Option<String> {
    let mut statements = statements(file, text).ok()?;
    let mut scanner = Scanner::new(text);
    let mut page = Page::default();
    while let Some((statement, tree)) = statements.next_with_tree() {
        let mut tokens = walk::tokens(tree.ok()?, statement.span.start as usize, &mut scanner);
        breaks::settle(&mut tokens);
        page.add_statement(&tokens);
    }
    Some(page.finish(&scanner.gap_to(text.len())))
}
