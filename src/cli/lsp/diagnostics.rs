//! Problems as the editor shows them, each under the URI of its file.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use coverc::{Error, Label, Problem, Severity};
use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Message,
    PublishDiagnosticsParams, Uri,
};

use super::editor::Editor;
use super::{Revision, transport};

/// What each open spec last had to say, about any file.
#[derive(Default)]
pub struct Diagnostics(HashMap<Uri, Vec<(Uri, Diagnostic)>>);

impl Diagnostics {
    pub fn show(&mut self, editor: &Editor, revision: &Revision, specs: &[Arc<Revision>]) {
        let Some((checked, is_final)) = revision.findings() else {
            return;
        };
        let own = &revision.buffer.uri;
        let found = match &*checked {
            Ok(analysis) => (analysis.problems().iter())
                // A first look is followed by a longer one.
                .filter(|problem| is_final || problem.severity != Severity::Note)
                .flat_map(|problem| underlines(editor, problem))
                .collect(),
            Err(error) => vec![(own.clone(), unchecked(error))],
        };
        self.replace(editor, own, found, specs);
    }

    /// Publishes anew each file that this spec speaks of, or did. `specs` are those that are open.
    pub fn replace(
        &mut self,
        editor: &Editor,
        spec: &Uri,
        found: Vec<(Uri, Diagnostic)>,
        specs: &[Arc<Revision>],
    ) {
        let old = self.0.insert(spec.clone(), found).unwrap_or_default();
        let others = old.iter().chain(&self.0[spec]).map(|(uri, _)| uri);
        let mut seen = HashSet::new();
        for uri in others.chain([spec]).filter(|&uri| seen.insert(uri)) {
            transport::notify(
                "textDocument/publishDiagnostics",
                PublishDiagnosticsParams {
                    uri: uri.clone(),
                    version: editor.find(|it| it.uri == *uri).map(|it| it.version),
                    diagnostics: self.about(uri, specs),
                },
            );
        }
    }

    /// What a spec said before its last change is left out, and so is a repeat.
    fn about(&self, file: &Uri, specs: &[Arc<Revision>]) -> Vec<Diagnostic> {
        let current = specs.iter().filter(|spec| spec.findings().is_some());
        let said = current.filter_map(|spec| self.0.get(&spec.buffer.uri));
        let mut all: Vec<Diagnostic> = Vec::new();
        for (_, new) in said.flatten().filter(|(uri, _)| uri == file) {
            let is_same = |old: &Diagnostic| (old.range, &old.message) == (new.range, &new.message);
            if !all.iter().any(is_same) {
                all.push(new.clone());
            }
        }
        all
    }
}

/// A diagnostic for each place at which the problem is underlined.
pub fn underlines(editor: &Editor, problem: &Problem) -> Vec<(Uri, Diagnostic)> {
    let help = problem.help.as_ref().map(|help| format!("help: {help}"));
    let message = |label: &Label| {
        let said = Some(&label.text).filter(|text| !text.is_empty());
        let lines = [Some(&problem.message), said, help.as_ref()];
        Vec::from_iter(lines.into_iter().flatten().cloned()).join("\n")
    };
    let severity = match problem.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Note => DiagnosticSeverity::Information,
    };
    let related = |label: &Label| DiagnosticRelatedInformation {
        location: editor.location(&label.place),
        message: match label.text.as_str() {
            "" => "here".into(),
            text => text.into(),
        },
    };
    let underline = |label: &Label| {
        let location = editor.location(&label.place);
        let others = problem.labels.iter().filter(|&other| other != label);
        let diagnostic = Diagnostic {
            range: location.range,
            tags: (problem.code == "unused-name").then(|| vec![DiagnosticTag::Unnecessary]),
            related_information: Some(Vec::from_iter(others.map(related)))
                .filter(|related| !related.is_empty()),
            ..plain(severity, problem.code, message(label))
        };
        (location.uri, diagnostic)
    };
    let labels = problem.labels.iter().filter(|label| label.is_underlined);
    labels.map(underline).collect()
}

/// For a spec that could not even be parsed, as when it is too large.
fn unchecked(error: &Error) -> Diagnostic {
    let message = format!("not checked: {error}");
    plain(DiagnosticSeverity::Information, error.code(), message)
}

fn plain(severity: DiagnosticSeverity, code: &str, message: String) -> Diagnostic {
    Diagnostic {
        severity: Some(severity),
        code: Some(Code::String(code.into())),
        source: Some("coverc".into()),
        message: Message::String(message),
        ..Diagnostic::default()
    }
}
