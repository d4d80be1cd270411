//! Judges the claims of specs, and writes the results for people and for CI.

mod evidence;
pub mod formats;
mod judge;
mod markdown;
mod survey;

use std::sync::Arc;

pub use judge::Judge;
pub use markdown::{fences, is_markdown};
use survey::Survey;

use crate::compile::{Claim, Failure};
use crate::control::Stop;
use crate::model::Model;
use crate::search::Settings;
use crate::source::{Diagnostic, Label, Location, Report, Severity, Sources, plural};

/// How one check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckStatus {
    /// The claim holds.
    Passed,
    /// The spec compiles, and claims nothing.
    OnlyCompiled,
    /// The claim does not hold, or a warning was denied.
    Failed,
    /// The spec, its data or the claim itself is wrong.
    Error,
    /// The run was stopped before the claim was decided.
    Undecided(Stop),
    /// Not a result, but a warning about the spec.
    Warning,
}

impl CheckStatus {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::OnlyCompiled => "compiled",
            Self::Failed => "failed",
            Self::Error => "error",
            Self::Undecided(_) => "undecided",
            Self::Warning => "warning",
        }
    }

    pub(crate) fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Error | Self::Undecided(_))
    }
}

/// One result of a check.
#[derive(Clone, Debug)]
pub struct Finding {
    pub file: Arc<str>,
    /// The claim as it is written, or else what was done.
    pub name: String,
    pub is_claim: bool,
    pub location: Option<Location>,
    pub record: Option<u64>,
    pub status: CheckStatus,
    pub reports: Vec<Report>,
    pub seconds: f64,
}

impl Finding {
    pub fn new(
        file: &Arc<str>,
        name: &str,
        status: CheckStatus,
        diagnostics: Vec<Diagnostic>,
        sources: &Sources,
    ) -> Self {
        let reports = Vec::from_iter(
            diagnostics
                .into_iter()
                .map(|diagnostic| Report::new(diagnostic, sources)),
        );
        let location = reports.iter().flat_map(Report::locations).next().cloned();
        Self {
            file: file.clone(),
            name: name.into(),
            is_claim: false,
            location,
            record: None,
            status,
            reports,
            seconds: 0.0,
        }
    }

    pub fn of_failure(file: &Arc<str>, name: &str, failure: Failure) -> Self {
        let status = failure
            .stop()
            .map_or(CheckStatus::Error, CheckStatus::Undecided);
        Self::new(file, name, status, failure.diagnostics, &failure.sources)
    }

    /// Such as "rota.cover:12: solvable".
    pub fn title(&self) -> String {
        let line = self
            .location
            .as_ref()
            .filter(|place| place.file == self.file)
            .map_or(String::new(), |place| format!(":{}", place.line));
        let record = self
            .record
            .map_or(String::new(), |record| format!(" (record {record})"));
        crate::source::printable(&format!("{}{line}: {}{record}", self.file, self.name)).into()
    }
}

/// A finding for each of the model's warnings. Denied ones fail.
pub fn warnings(file: &Arc<str>, model: &Model, are_denied: bool) -> Vec<Finding> {
    let finding = |warning: &Diagnostic| {
        let mut warning = warning.clone();
        if are_denied {
            warning.severity = Severity::Error;
            warning
                .notes
                .push("`--deny-warnings` makes this a failure".into());
        }
        Finding::new(
            file,
            warning.code,
            if are_denied {
                CheckStatus::Failed
            } else {
                CheckStatus::Warning
            },
            vec![warning],
            &model.sources,
        )
    };
    model.warnings.iter().map(finding).collect()
}

/// A finding for each claim that `is_wanted`. A spec with none gets one that says what was checked.
pub fn claims(
    file: &Arc<str>,
    model: &Model,
    judge: &mut Judge,
    settings: &Settings,
    is_wanted: impl Fn(&Claim) -> bool,
) -> Vec<Finding> {
    let mut claims = model.claims();
    if claims.is_empty() {
        let (name, status) = match model.assert_count() as u64 {
            0 => ("no claims".into(), CheckStatus::OnlyCompiled),
            count => (
                format!("{} held", plural(count, "assert")),
                CheckStatus::Passed,
            ),
        };
        return vec![Finding::new(
            file,
            &name,
            status,
            Vec::new(),
            &model.sources,
        )];
    }
    claims.retain(is_wanted);
    let tests = Vec::from_iter(claims.iter().filter_map(Claim::plain_test));
    let survey = Survey::new(model, &tests, judge, settings);
    let finding = |claim: &Claim| {
        let started = settings.control.now();
        let finding = match claim.plain_test() {
            Some(test) if survey.proves(model, test) => Finding::new(
                file,
                &claim.text,
                CheckStatus::Passed,
                Vec::new(),
                &model.sources,
            ),
            _ => judged(file, model, claim, judge, settings),
        };
        Finding {
            location: Some(model.sources.locate(claim.span)),
            is_claim: true,
            seconds: settings.control.now().saturating_sub(started).as_secs_f64(),
            ..finding
        }
    };
    claims.iter().map(finding).collect()
}

fn judged(
    file: &Arc<str>,
    model: &Model,
    claim: &Claim,
    judge: &mut Judge,
    settings: &Settings,
) -> Finding {
    let (case, test) = match model.case(claim, &settings.control) {
        Ok(case) => case,
        Err(failure) => return Finding::of_failure(file, &claim.text, failure),
    };
    let labelled = |mut diagnostic: Diagnostic, text: &str| {
        let label = Label {
            span: claim.span,
            text: text.into(),
        };
        diagnostic.labels.insert(0, label);
        vec![diagnostic]
    };
    let (status, diagnostics) = match judge.judge(&case, &test, settings) {
        Ok(None) => (CheckStatus::Passed, Vec::new()),
        Ok(Some(evidence)) => (
            CheckStatus::Failed,
            labelled(evidence, "this does not hold"),
        ),
        Err(error) => (
            error
                .stop
                .map_or(CheckStatus::Error, CheckStatus::Undecided),
            labelled(error, "this is undecided"),
        ),
    };
    Finding::new(file, &claim.text, status, diagnostics, &case.sources)
}
