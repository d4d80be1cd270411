//! Options in expressions.

use std::fmt::Debug;
use std::sync::Arc;

use super::table::{Cursor, Reached, Table};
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
    first_found: Option<u32>,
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
    /// For each family that has one.
    tables: Vec<Option<Arc<Table>>>,
    /// What the last REF with a list has found, in order of declaration.
    pub(in crate::eval) found: Vec<u32>,
    /// Kept between REFs for its memory.
    spare: Index,
}

/// What a REF stands for.
pub enum Match {
    One(Value),
    /// Those in `Options::found`.
    Several,
}

impl Options {
    pub fn new(family_count: usize) -> Self {
        Self {
            families: vec![None; family_count],
            tables: vec![None; family_count],
            ..Self::default()
        }
    }

    /// Lets expressions name the options of a family.
    pub fn publish(&mut self, family: usize, named: Arc<dyn OptionFamily>, table: Option<Table>) {
        self.families[family] = Some(named);
        self.tables[family] = table.map(Arc::new);
    }

    pub fn family(&self, family: usize) -> &Arc<dyn OptionFamily> {
        let family = self.families[family].as_ref();
        family.expect("a statement runs only once its families are complete")
    }

    #[inline]
    pub(super) fn table(&self, family: usize) -> Option<&Table> {
        self.tables[family].as_deref()
    }

    /// Whether expressions can name options, and there is no solution yet.
    #[inline]
    pub(super) fn are_open(&self) -> bool {
        self.chosen.is_none() && !self.families.is_empty()
    }

    /// Any option that a REF has found.
    pub(super) fn some_witness(&self) -> Option<Witness> {
        (0..).zip(&self.sites).find_map(|(site, own)| {
            let option = own.as_ref()?.first_found?;
            Some(Witness { option, site })
        })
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
            index.values = site
                .first_miss
                .clone()
                .filter(|_| site.first_found.is_none())?;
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
        found: Option<u32>,
        miss: Option<Vec<Value>>,
    ) {
        if self.sites.len() <= site as usize {
            self.sites.resize(site as usize + 1, None);
        }
        let site = self.sites[site as usize].get_or_insert(Site {
            family: reference.family,
            span: reference.span,
            first_found: None,
            first_miss: None,
        });
        site.first_found = site.first_found.or(found);
        site.first_miss = site.first_miss.take().or(miss);
    }

    #[inline]
    fn has_found(&self, site: u32) -> bool {
        matches!(self.sites.get(site as usize), Some(Some(site)) if site.first_found.is_some())
    }

    #[inline]
    fn value(&self, option: u32, site: u32) -> Value {
        match &self.chosen {
            Some(chosen) => chosen[option as usize].into(),
            None => Witness { option, site }.opens(Form::Condition(Term::option(option).holds())),
        }
    }
}

impl Machine {
    /// The condition that a REF stands for, or the list of them.
    #[inline(never)]
    pub(in crate::eval) fn refer(&mut self, reference: &Reference, site: u32) -> Evaluated {
        match self.find_options(reference, site)? {
            Match::One(condition) => Ok(condition),
            Match::Several => {
                let found = self.options.found.iter();
                Ok(found.map(|&it| self.options.value(it, site)).collect())
            }
        }
    }

    #[inline(always)]
    pub(in crate::eval) fn find_options(
        &mut self,
        reference: &Reference,
        site: u32,
    ) -> Evaluated<Match> {
        match self.look_in_table(reference, site)? {
            Some(found) => Ok(found),
            None => self.look_in_family(reference, site),
        }
    }

    #[inline(always)]
    fn look_in_table(&mut self, reference: &Reference, site: u32) -> Evaluated<Option<Match>> {
        let family = reference.family;
        let mut cursor = Cursor::default();
        if self.options.table(family).is_none() {
            return Ok(None);
        }
        for node in &reference.index {
            let step = |machine: &Self, part: &Value| {
                machine.options.table(family)?.step(&mut cursor, part)
            };
            if self.with_value(node, step)?.is_none() {
                return Ok(None);
            }
        }
        self.spend(1 + cursor.cell_count(), reference.span)?;
        let Options { tables, found, .. } = &mut self.options;
        let reached = (tables[family].as_ref()).and_then(|table| table.reach(&cursor, found));
        let (first, matched) = match reached {
            Some(Reached::One(option)) => (option, Match::One(self.options.value(option, site))),
            Some(Reached::Several) => (found[0], Match::Several),
            Some(Reached::Gap) => return Ok(self.unknown(family, cursor).map(Match::One)),
            None => return Ok(None),
        };
        if !self.options.has_found(site) {
            self.options.record(site, reference, Some(first), None);
        }
        Ok(Some(matched))
    }

    #[inline(never)]
    fn look_in_family(&mut self, reference: &Reference, site: u32) -> Evaluated<Match> {
        let family = self.options.family(reference.family).clone();
        let span = reference.span;
        let mut index = std::mem::take(&mut self.options.spare);
        let mut found = std::mem::take(&mut self.options.found);
        let mut miss = None;
        let is_watched = !self.options.has_found(site);
        found.clear();
        index.expand(self, reference, |machine, index| {
            let before = found.len();
            family.matching(index, span, &mut found)?;
            if found.is_empty() && !index.is_plural {
                return Err(machine.with_guard_note(family.missing(index, span)));
            }
            if is_watched && found.is_empty() && miss.is_none() {
                miss = Some(index.values.clone());
            }
            machine.check_length(found.len(), span)?;
            machine.spend(found.len() - before, span)
        })?;
        self.options
            .record(site, reference, found.first().copied(), miss);
        found.sort_unstable();
        found.dedup();
        let matched = match index.is_plural {
            true => Match::Several,
            false => Match::One(self.options.value(found[0], site)),
        };
        self.options.spare = index;
        self.options.found = found;
        Ok(matched)
    }

    fn with_guard_note(&self, error: Diagnostic) -> Diagnostic {
        match self.guards.is_empty() {
            true => error,
            false => error.note("an open `where` does not cut evaluation short; a known one does"),
        }
    }
}
