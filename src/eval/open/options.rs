//! Options in expressions.

use std::fmt::Debug;
use std::sync::Arc;

use crate::eval::{Evaluated, Index, Machine, Reference};
use crate::source::{Diagnostic, Span};
use crate::value::Value;
use crate::value::open::{Form, Term, Witness};

/// A family that has all its members.
pub trait OptionFamily: Debug + Send + Sync {
    /// Adds the options that match an index, which may hold wildcards, in order of declaration.
    fn matching(&self, index: &mut Index, span: Span, found: &mut Vec<u32>) -> Evaluated<()>;

    /// Why an index matches none.
    fn missing(&self, index: &Index, span: Span) -> Diagnostic;

    fn name(&self, option: u32) -> String;
}

/// What the evaluations of one REF have found.
#[derive(Clone, Debug)]
struct Site {
    family: usize,
    span: Span,
    has_found: bool,
    first_miss: Option<Vec<Value>>,
}

/// The options that expressions can name.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Set for each family that is complete, and that an expression names.
    pub families: Vec<Option<Arc<dyn OptionFamily>>>,
    /// For each option, whether a solution holds it. Without a solution, options are open.
    pub chosen: Option<Vec<bool>>,
    sites: Vec<Option<Site>>,
    /// Kept between REFs for their memory.
    spare: (Index, Vec<u32>),
}

impl Options {
    pub fn new(family_count: usize) -> Self {
        Self {
            families: vec![None; family_count],
            ..Self::default()
        }
    }

    pub fn family(&self, family: usize) -> &Arc<dyn OptionFamily> {
        let family = self.families[family].as_ref();
        family.expect("a statement runs only once its families are complete")
    }

    fn site(&self, witness: Witness) -> &Site {
        let site = self.sites[witness.site as usize].as_ref();
        site.expect("a witness comes from a REF that has run")
    }

    pub(super) fn name(&self, witness: Witness) -> String {
        self.family(self.site(witness).family).name(witness.option)
    }

    pub(super) fn span(&self, witness: Witness) -> Span {
        self.site(witness).span
    }

    /// A warning for each REF that looked for options and never found one.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.sites.iter().flatten().filter_map(|site| {
            let mut index = Index::default();
            index.values = site.first_miss.clone().filter(|_| !site.has_found)?;
            let missing = self.family(site.family).missing(&index, site.span);
            let mut warning = Diagnostic::warning("no-such-option", "this finds no option");
            warning.labels.clone_from(&missing.labels);
            warning.help.clone_from(&missing.help);
            Some(warning.note(&missing.message))
        })
    }

    fn record(
        &mut self,
        site: u32,
        reference: &Reference,
        has_found: bool,
        miss: Option<Vec<Value>>,
    ) {
        if self.sites.len() <= site as usize {
            self.sites.resize(site as usize + 1, None);
        }
        let site = self.sites[site as usize].get_or_insert(Site {
            family: reference.family,
            span: reference.span,
            has_found,
            first_miss: None,
        });
        site.has_found |= has_found;
        site.first_miss = site.first_miss.take().or(miss);
    }

    fn value(&self, option: u32, site: u32) -> Value {
        match &self.chosen {
            Some(chosen) => chosen[option as usize].into(),
            None => Witness { option, site }.opens(Form::Condition(Term::option(option).holds())),
        }
    }
}

impl Machine {
    /// The condition that a REF stands for, or the list of them.
    pub(in crate::eval) fn refer(&mut self, reference: &Reference, site: u32) -> Evaluated {
        let family = self.options.family(reference.family).clone();
        let span = reference.span;
        let (mut index, mut found) = std::mem::take(&mut self.options.spare);
        let mut miss = None;
        found.clear();
        index.expand(self, reference, |machine, index| {
            let before = found.len();
            family.matching(index, span, &mut found)?;
            if found.is_empty() && !index.is_plural {
                return Err(machine.with_guard_note(family.missing(index, span)));
            }
            if found.is_empty() && miss.is_none() {
                miss = Some(index.values.clone());
            }
            machine.check_length(found.len(), span)?;
            machine.spend(found.len() - before, span)
        })?;
        self.options
            .record(site, reference, !found.is_empty(), miss);
        let value = if index.is_plural {
            found.sort_unstable();
            found.dedup();
            found
                .iter()
                .map(|&option| self.options.value(option, site))
                .collect()
        } else {
            self.options.value(found[0], site)
        };
        self.options.spare = (index, found);
        Ok(value)
    }

    fn with_guard_note(&self, error: Diagnostic) -> Diagnostic {
        match self.guards.is_empty() {
            true => error,
            false => error.note("an open `where` does not cut evaluation short; a known one does"),
        }
    }
}
