//! Model rotation: shows many constraints to be needed for the price of one search.
//!
//! A choice of options that breaks just one constraint of an unsolvable set shows that one to be
//! needed. Changing one of that constraint's options often mends it and breaks just one other, which
//! is then needed too, and so on from there. Options in connections are left as they are.

use rustc_hash::{FxHashMap, FxHashSet};

use super::core::{Constraint, Lowered, options_in};
use crate::matrix::{Item, ItemId, Lists, OptionId};
use crate::model::{Model, RuleId};

/// One walk reads no more entries than so many times the matrix's.
const PASSES: usize = 100;

pub struct Rotation<'a> {
    model: &'a Model,
    rules: &'a FxHashMap<RuleId, Lowered>,
    columns: Lists,
    connecting: FxHashSet<OptionId>,
}

/// A choice of options that changes as the walk goes on.
struct Walk<'a> {
    rotation: &'a Rotation<'a>,
    kept: FxHashSet<Constraint>,
    is_chosen: Vec<bool>,
    entries_read: usize,
}

/// A constraint that is the only one broken.
struct Visit {
    broken: Constraint,
    untried: Vec<OptionId>,
    /// The option whose change led here.
    through: Option<OptionId>,
}

impl<'a> Rotation<'a> {
    pub fn new(model: &'a Model, rules: &'a FxHashMap<RuleId, Lowered>) -> Self {
        let matrix = &*model.problem.matrix;
        Self {
            model,
            rules,
            columns: matrix.columns(),
            connecting: matrix.connections().iter().flat_map(options_in).collect(),
        }
    }

    /// The constraints of `kept` that are shown to be needed, from a choice that meets all of them
    /// but `broken`.
    pub fn needed(
        &self,
        kept: &[Constraint],
        broken: Constraint,
        chosen: &[OptionId],
    ) -> FxHashSet<Constraint> {
        let matrix = &self.model.problem.matrix;
        let mut walk = Walk {
            rotation: self,
            kept: kept.iter().copied().collect(),
            is_chosen: vec![false; matrix.option_count()],
            entries_read: 0,
        };
        chosen.iter().for_each(|&option| walk.flip(option));
        let mut needed = FxHashSet::from_iter([broken]);
        let mut path = vec![self.visit(broken, None)];
        while let Some(visit) = path.last_mut()
            && walk.entries_read < PASSES * matrix.entry_count()
        {
            let Some(option) = visit.untried.pop() else {
                if let Some(option) = visit.through {
                    walk.flip(option);
                }
                path.pop();
                continue;
            };
            walk.flip(option);
            match walk.only_broken(option) {
                Some(next) if walk.holds(visit.broken) && needed.insert(next) => {
                    path.push(self.visit(next, Some(option)));
                }
                _ => walk.flip(option),
            }
        }
        needed
    }

    fn visit(&self, broken: Constraint, through: Option<OptionId>) -> Visit {
        let mut untried = match broken {
            Constraint::Given(option) | Constraint::Forbid(option) => vec![option],
            Constraint::Item(item) => self.columns.ids(item).to_vec(),
            Constraint::Rule(rule) if !self.rules[&rule].connections.is_empty() => Vec::new(),
            Constraint::Rule(rule) => {
                let items = self.rules[&rule].items.iter();
                items
                    .flat_map(|&item| self.columns.ids(item))
                    .copied()
                    .collect()
            }
        };
        untried.retain(|option| !self.connecting.contains(option));
        Visit {
            broken,
            untried,
            through,
        }
    }
}

impl Walk<'_> {
    fn flip(&mut self, option: OptionId) {
        self.is_chosen[option as usize] ^= true;
    }

    /// The constraint on the option that is broken, if there is just one and helpers are still right.
    fn only_broken(&mut self, option: OptionId) -> Option<Constraint> {
        let model = self.rotation.model;
        let settled = [Constraint::Given(option), Constraint::Forbid(option)];
        let mut broken =
            (settled.into_iter()).find(|it| self.kept.contains(it) && !self.holds(*it));
        for &item in model.problem.matrix.items_of(option) {
            let behind = Constraint::behind(model, item);
            if behind.is_none_or(|it| self.kept.contains(&it)) && !self.is_met(item) {
                let behind = behind?;
                if *broken.get_or_insert(behind) != behind {
                    return None;
                }
            }
        }
        broken
    }

    /// Takes no account of connections.
    fn holds(&mut self, constraint: Constraint) -> bool {
        match constraint {
            Constraint::Given(option) => self.is_chosen[option as usize],
            Constraint::Forbid(option) => !self.is_chosen[option as usize],
            Constraint::Item(item) => self.is_met(item),
            Constraint::Rule(rule) => {
                (self.rotation.rules[&rule].items.iter()).all(|&item| self.is_met(item))
            }
        }
    }

    fn is_met(&mut self, item: ItemId) -> bool {
        let uses = self.rotation.columns.tagged(item);
        self.entries_read += uses.len();
        let chosen = uses.filter(|&(option, _)| self.is_chosen[option as usize]);
        let mut tags = chosen.map(|(_, tag)| tag);
        match self.rotation.model.problem.matrix.item(item) {
            Item::Primary { min, max } => (min..=max).contains(&tags.map(|tag| tag.weight()).sum()),
            Item::Secondary => {
                (tags.next()).is_none_or(|first| tags.all(|tag| tag == first && tag.colour() != 0))
            }
        }
    }
}
