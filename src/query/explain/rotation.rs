//! Model rotation: shows many constraints to be needed for the price of one search.
//!
//! A choice of options that breaks just one constraint of an unsolvable set shows that one to be
//! needed. Changing one of that constraint's options often mends it and breaks just one other, which
//! is then needed too, and so on from there.

use rustc_hash::FxHashSet;

use super::core::Constraint;
use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId};
use crate::model::Model;

/// One walk reads no more entries than so many times the matrix's.
const PASSES: usize = 100;

pub struct Rotation<'a> {
    matrix: &'a Matrix,
    columns: Lists,
}

/// A choice of options that changes as the walk goes on.
struct Walk<'a> {
    rotation: &'a Rotation<'a>,
    kept: FxHashSet<Constraint>,
    is_chosen: Vec<bool>,
    entries_read: usize,
}

/// A constraint that is the only one broken, and how far its options have been tried.
struct Visit {
    broken: Constraint,
    tried: usize,
    /// The option whose change led here.
    through: Option<OptionId>,
}

impl<'a> Rotation<'a> {
    pub fn new(model: &'a Model) -> Self {
        let matrix = &*model.problem.matrix;
        Self {
            matrix,
            columns: matrix.columns(),
        }
    }

    /// Walks from a choice that meets all of `kept` but one.
    pub fn mark_needed(
        &self,
        kept: &[Constraint],
        chosen: &[OptionId],
        needed: &mut FxHashSet<Constraint>,
    ) {
        let mut walk = Walk {
            rotation: self,
            kept: kept.iter().copied().collect(),
            is_chosen: vec![false; self.matrix.option_count()],
            entries_read: 0,
        };
        chosen.iter().for_each(|&option| walk.flip(option));
        let first = kept.iter().find(|&&constraint| !walk.holds(constraint));
        let mut path = Vec::from_iter(first.map(|&broken| Visit {
            broken,
            tried: 0,
            through: None,
        }));
        let mut seen = FxHashSet::from_iter(first.copied());
        while let Some(visit) = path.last_mut()
            && walk.entries_read < PASSES * self.matrix.entry_count()
        {
            let Some(option) = self.option_of(visit.broken, visit.tried) else {
                visit
                    .through
                    .into_iter()
                    .for_each(|option| walk.flip(option));
                path.pop();
                continue;
            };
            visit.tried += 1;
            walk.flip(option);
            match walk.only_broken(option) {
                Some(broken) if seen.insert(broken) => path.push(Visit {
                    broken,
                    tried: 0,
                    through: Some(option),
                }),
                _ => walk.flip(option),
            }
        }
        needed.extend(seen);
    }

    fn option_of(&self, constraint: Constraint, place: usize) -> Option<OptionId> {
        match constraint {
            Constraint::Given(option) | Constraint::Forbid(option) => {
                (place == 0).then_some(option)
            }
            Constraint::Item(item) => self.columns.ids(item).get(place).copied(),
        }
    }
}

impl Walk<'_> {
    fn flip(&mut self, option: OptionId) {
        self.is_chosen[option as usize] ^= true;
    }

    /// The constraint on the option that is broken, if there is just one.
    fn only_broken(&mut self, option: OptionId) -> Option<Constraint> {
        let items = self.rotation.matrix.items_of(option).iter();
        let mut broken = (items.map(|&item| Constraint::Item(item)))
            .chain([Constraint::Given(option), Constraint::Forbid(option)])
            .filter(|&constraint| self.kept.contains(&constraint) && !self.holds(constraint));
        broken.next().filter(|_| broken.next().is_none())
    }

    fn holds(&mut self, constraint: Constraint) -> bool {
        match constraint {
            Constraint::Given(option) => self.is_chosen[option as usize],
            Constraint::Forbid(option) => !self.is_chosen[option as usize],
            Constraint::Item(item) => self.is_met(item),
        }
    }

    fn is_met(&mut self, item: ItemId) -> bool {
        let uses = self.rotation.columns.tagged(item);
        self.entries_read += uses.len();
        let chosen = uses.filter(|&(option, _)| self.is_chosen[option as usize]);
        let mut tags = chosen.map(|(_, tag)| tag);
        match self.rotation.matrix.item(item) {
            Item::Primary { min, max } => (min..=max).contains(&tags.map(|tag| tag.weight()).sum()),
            Item::Secondary => {
                (tags.next()).is_none_or(|first| tags.all(|tag| tag == first && tag.colour() != 0))
            }
        }
    }
}
