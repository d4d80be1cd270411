//! Judging the claims of many specs.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::cases::{Cases, Record, Sweep};
use super::spec::Origin;
use super::{Checked, Error, Settings, Spec};
use crate::check::{self, CheckStatus, Finding, Judge};
use crate::compile::{self, Failure, Inputs};
use crate::control::{Control, lock};
use crate::query::{Desk, Feed, each};
use crate::search;

/// What `coverc check` does: compiles specs and judges their claims, on all threads.
///
/// ```
/// use coverc::{Check, CheckFormat, CheckReport, Settings, Spec};
///
/// let check = Check::new([Spec::from_path("specs/knuth.cover"), Spec::from_text("item a\nexpect solvable")]);
/// let mut report = CheckReport::new(CheckFormat::Junit);
/// check.run(&Settings::new(), &mut |checked| report.add(checked))?;
/// assert!(!report.is_ok());
/// assert!(report.render().contains("no option covers a"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check {
    specs: Vec<Spec>,
    records: Vec<Sweep>,
    denies_warnings: bool,
}

/// A spec, or one fence of a Markdown file.
struct Parsed {
    file: Arc<str>,
    spec: Result<compile::Spec, Failure>,
    inputs: Inputs,
}

/// A check under way.
struct Checking<'a> {
    denies_warnings: bool,
    settings: &'a Settings,
    /// For the whole, which shares out the threads.
    all: &'a search::Settings,
    /// For one spec or one record.
    part: search::Settings,
}

type Take<'a> = dyn FnMut(Vec<Finding>, bool) -> ControlFlow<()> + Send + 'a;

impl<T: Send> Feed for std::vec::IntoIter<T> {
    fn is_ready(&mut self) -> bool {
        true
    }
}

impl Check {
    /// A spec whose path ends in `.md` or `.markdown` stands for that file's `cover` fences.
    /// A param applies where it is declared, and some spec must declare it.
    pub fn new(specs: impl IntoIterator<Item = Spec>) -> Self {
        Self {
            specs: Vec::from_iter(specs),
            records: Vec::new(),
            denies_warnings: false,
        }
    }

    /// Judges the specs that have the param once for each record of the file, or where there is no
    /// such file for each value of that list expression. Several params give every combination.
    pub fn each(mut self, param: &str, records: impl AsRef<Path>) -> Self {
        self.records.retain(|(earlier, _)| earlier != param);
        self.records.push((param.into(), records.as_ref().into()));
        self
    }

    /// Whether a warning is a failure. By default it is not.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.denies_warnings = deny;
        self
    }

    /// Gives `take` each result and warning, in order. A broken spec is such a result. It is an
    /// error only if there is no spec, or if none has some param.
    pub fn run(
        &self,
        settings: &Settings,
        take: &mut (dyn FnMut(Checked) + Send),
    ) -> Result<(), Error> {
        let call = settings.start(None);
        let specs = Vec::from_iter(
            self.specs
                .iter()
                .flat_map(|spec| parse(spec, &call.control, settings)),
        );
        self.refuse_mistakes(&specs)?;
        // Few specs get several threads each, and twice their share since their sizes differ.
        let threads = match self.records.is_empty() {
            false => 1,
            true => (2 * call.threads).div_ceil(specs.len()).min(call.threads),
        };
        let part = search::Settings {
            threads,
            cache_bytes: call.cache_bytes / call.threads.min(specs.len()),
            ..call.unwatched()
        };
        let checking = Checking {
            denies_warnings: self.denies_warnings,
            settings,
            all: &call,
            part,
        };
        let mut take = |findings: Vec<Finding>, _| {
            call.control.progress().solutions += findings.len() as f64;
            findings.into_iter().map(Checked::new).for_each(&mut *take);
            ControlFlow::Continue(())
        };
        let (batched, plain): (Vec<_>, Vec<_>) = specs.into_iter().partition(|parsed| {
            let mut records = self.records.iter();
            records.any(|(param, _)| parsed.spec.as_ref().is_ok_and(|spec| spec.has_param(param)))
        });
        let check_spec = |_, parsed, desk: &mut Desk<Vec<Finding>>| {
            desk.parcel.extend(checking.spec(&parsed));
            ControlFlow::Continue(())
        };
        each(plain.into_iter(), &call, || check_spec, &mut take);
        for parsed in &batched {
            if let Err(failure) = checking.records(parsed, &self.records, &mut take) {
                settings.pass_on_notes(Err(&failure));
                let _ = take(
                    vec![Finding::of_failure(&parsed.file, "compile", failure)],
                    false,
                );
            }
        }
        Ok(())
    }

    fn refuse_mistakes(&self, specs: &[Parsed]) -> Result<(), Error> {
        if specs.is_empty() {
            return Err(Error::new("no-specs", "there is no spec to check").with_help(
                "give `.cover` files, Markdown with `cover` fences, or folders that hold them and that git does not ignore",
            ));
        }
        let params = specs.iter().flat_map(|parsed| &parsed.inputs.params);
        let names = params.map(|param| &param.name);
        let names = names.chain(self.records.iter().map(|(name, _)| name));
        for name in indexmap::IndexSet::<_>::from_iter(names) {
            // A broken spec may be the one that declares it.
            let refusal = |parsed: &Parsed| {
                let spec = parsed.spec.as_ref().ok().filter(|spec| !spec.is_broken())?;
                spec.require_param(name).err()
            };
            let refusals: Option<Vec<_>> = specs.iter().map(refusal).collect();
            if let Some(last) = refusals.and_then(|mut refusals| refusals.pop()) {
                return Err(Error::of(last));
            }
        }
        Ok(())
    }
}

impl Checking<'_> {
    fn spec(&self, parsed: &Parsed) -> Vec<Finding> {
        let file = &parsed.file;
        let compiled = parsed
            .own()
            .and_then(|(spec, inputs)| spec.compile(&inputs));
        self.settings.pass_on_notes(compiled.as_ref());
        match compiled {
            Err(failure) => vec![Finding::of_failure(file, "compile", failure)],
            Ok(model) => {
                let mut findings = check::warnings(file, &model, self.denies_warnings);
                findings.extend(check::claims(
                    file,
                    &model,
                    &mut Judge::default(),
                    &self.part,
                    |_| true,
                ));
                findings
            }
        }
    }

    fn records(&self, parsed: &Parsed, sweeps: &[Sweep], take: &mut Take) -> Result<(), Failure> {
        let file = &parsed.file;
        let (spec, inputs) = parsed.own()?;
        let mut sweeps = sweeps.to_vec();
        sweeps.retain(|(param, _)| spec.has_param(param));
        let (rebinder, records) = Cases::open(spec, &inputs, &sweeps)?;
        let labels = &records.labels.clone();
        let sweeps = &sweeps;
        let template = Mutex::new(rebinder);
        let checker = || {
            let mut rebinder = lock(&template).clone();
            let mut judge = Judge::for_batches();
            move |number, record: Record, desk: &mut Desk<Vec<Finding>>| {
                let note = record.whereabouts(number, labels);
                let mut findings = match record.bind(&mut rebinder, number, labels, self.settings) {
                    Err(failure) => vec![Finding::of_failure(file, "compile", failure)],
                    Ok(model) => {
                        if number == 1 {
                            desk.parcel
                                .extend(check::warnings(file, model, self.denies_warnings));
                        }
                        // A claim that replaces the params is the same for every record.
                        let mut findings =
                            check::claims(file, model, &mut judge, &self.part, |claim| {
                                number == 1
                                    || !sweeps
                                        .iter()
                                        .all(|(param, _)| model.claim_replaces(claim, param))
                            });
                        for report in findings.iter_mut().flat_map(|finding| &mut finding.reports) {
                            report.add_note(&note());
                        }
                        findings
                    }
                };
                let mut flow = ControlFlow::Continue(());
                for finding in &mut findings {
                    finding.record = Some(number);
                    if matches!(finding.status, CheckStatus::Undecided(_)) {
                        flow = ControlFlow::Break(());
                    }
                }
                desk.parcel.extend(findings);
                flow
            }
        };
        each(records, self.all, checker, take);
        Ok(())
    }
}

impl Parsed {
    /// The spec, and inputs that hold only the params that it declares.
    fn own(&self) -> Result<(&compile::Spec, Inputs), Failure> {
        let spec = self.spec.as_ref().map_err(Failure::clone)?;
        let mut inputs = self.inputs.clone();
        inputs.params.retain(|param| spec.has_param(&param.name));
        Ok((spec, inputs))
    }
}

fn parse(spec: &Spec, control: &Control, settings: &Settings) -> Vec<Parsed> {
    let inputs = spec.inputs_under(control);
    let specs = match &spec.origin {
        Origin::Path(path) if check::is_markdown(path) => match spec
            .read(inputs.limits.source_bytes)
        {
            Err(error) => vec![Err(error.into())],
            Ok(page) => {
                page.notes.iter().for_each(|note| settings.note(note));
                let folder = path.parent().unwrap_or(path);
                let fences = check::fences(&page).into_iter();
                Vec::from_iter(fences.map(|fence| Ok(compile::Spec::parse(fence, folder, &inputs))))
            }
        },
        _ => vec![spec.parse(&inputs)],
    };
    let file = spec.name();
    let parsed = |spec| Parsed {
        file: file.clone(),
        spec,
        inputs: inputs.clone(),
    };
    specs.into_iter().map(parsed).collect()
}
