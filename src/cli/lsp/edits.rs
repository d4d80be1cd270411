//! Renames, quick fixes and formatting.

use std::collections::HashMap;

use coverc::{Analysis, Edit, Problem, Settings};
use gen_lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, Location, Range, TextEdit, Uri, WorkspaceEdit,
};

use super::Revision;
use super::diagnostics::underlines;
use super::requests::{Point, Session};
use super::revision::TIME_LIMIT;
use super::transport::Reply;

impl Session {
    pub fn prepare_rename(&self, point: &Point) -> Reply<Range> {
        Ok(self.editor.range(&point.outline.renamable(point.at)?))
    }

    pub fn rename(&self, point: &Point, name: &str) -> Reply<WorkspaceEdit> {
        let others = self.possible_importers(point);
        let settings = Settings::new().overall_timeout(TIME_LIMIT);
        Ok(self.workspace_edit(&point.outline.rename(point.at, name, &others, &settings)?))
    }

    /// A spec that does not parse is left as it is. Its diagnostics say why.
    pub fn format(&self, revision: &Revision) -> Reply<Option<Vec<TextEdit>>> {
        let formatted = revision.spec.format().ok();
        Ok(formatted.map(|text| Vec::from_iter(revision.buffer.edit_to(&text))))
    }

    /// The fixes for the problems on these lines, of a spec or of a file that one reads.
    pub fn fixes(&self, file: &Uri, lines: Range) -> Vec<CodeAction> {
        if let Some(own) = self.spec(file) {
            own.wait_for(|_| Some(()));
        }
        let is_here = |(uri, Diagnostic { range, .. }): &(Uri, Diagnostic)| {
            uri == file && range.start.line <= lines.end.line && lines.start.line <= range.end.line
        };
        let action = |problem: &Problem| {
            let fix = problem.fix.as_ref()?;
            let (_, diagnostic) = underlines(&self.editor, problem)
                .into_iter()
                .find(is_here)?;
            let mut title = format!("Change to `{}`", fix.text);
            if self.editor.location(&fix.place).uri != *file {
                title += &format!(" in {}", fix.place.file.file_name()?.display());
            }
            Some(CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic]),
                is_preferred: Some(true),
                edit: Some(self.workspace_edit(std::slice::from_ref(fix))),
                ..CodeAction::default()
            })
        };
        let mut actions: Vec<CodeAction> = Vec::new();
        for (checked, _) in self.specs.iter().filter_map(|spec| spec.findings()) {
            for new in checked
                .iter()
                .flat_map(Analysis::problems)
                .filter_map(action)
            {
                if actions.iter().all(|old| old.edit != new.edit) {
                    actions.push(new);
                }
            }
        }
        actions
    }

    fn workspace_edit(&self, edits: &[Edit]) -> WorkspaceEdit {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for edit in edits {
            let Location { uri, range } = self.editor.location(&edit.place);
            let new_text = edit.text.clone();
            (changes.entry(uri).or_default()).push(TextEdit { range, new_text });
        }
        WorkspaceEdit {
            changes: Some(changes),
            ..WorkspaceEdit::default()
        }
    }
}
