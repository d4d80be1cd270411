//! Lowers `item` and `option` statements to a matrix and its names.

mod index;
mod items;
mod marks;
mod named;
mod options;
mod scale;
mod select;
mod suspects;
pub mod vars;

pub use marks::Marks;
pub use scale::{costs_too_fine, whole_costs};
pub use select::{Need, select};
pub use suspects::warn_of_suspects;

use std::sync::Arc;

use super::program::{Items, Program};
use crate::eval::open::Table;
use crate::eval::{Clauses, Evaluated, Index, Machine};
use crate::matrix::{Entry, Matrix};
use crate::model::Mode;
use crate::model::family::Family;
use crate::model::names::{SpecNames, StatementSize};
use crate::source::{Diagnostic, Limits, Span, grouped};
use crate::value::open::Term;
use crate::value::{Distinct, Number};

pub struct Lowering {
    /// Until `finish`, a weight above 1 is a place in `weights` plus 2, and costs are not set.
    matrix: Matrix,
    names: SpecNames,
    weights: Distinct,
    costs: Vec<Number>,
    /// Whether an option with no cost costs 0, rather than 1.
    is_free_by_default: bool,
    marks: marks::Marks,
    index: Index,
    /// The option being built.
    entries: Vec<Entry>,
    /// For each item, its place in `entries` if that holds it.
    places: Vec<u32>,
}

impl Lowering {
    pub fn new(program: &Program, mode: Mode) -> Self {
        let families = |names: &indexmap::IndexSet<String>| {
            names.iter().map(|name| Family::new(name)).collect()
        };
        let names = SpecNames {
            mode,
            item_families: families(&program.item_families),
            option_families: families(&program.option_families),
            has_costs: program.priced.is_some(),
            has_rules: program.first_rule.is_some(),
            ..SpecNames::default()
        };
        Self {
            matrix: Matrix::default(),
            names,
            weights: Distinct::default(),
            costs: Vec::new(),
            is_free_by_default: program.is_free_by_default(mode),
            marks: Marks::over(None, program),
            index: Index::default(),
            entries: Vec::new(),
            places: Vec::new(),
        }
    }

    pub fn names(&self) -> &SpecNames {
        &self.names
    }

    /// Called between the last `item` statement and the first `option` statement.
    pub fn seal_items(&mut self) {
        self.names.item_families.iter_mut().for_each(Family::seal);
        self.places = vec![0; self.matrix.item_count()];
    }

    /// Runs an `item` statement that had to wait for some options.
    pub fn add_late_items(
        &mut self,
        machine: &mut Machine,
        items: &Items,
        span: Span,
    ) -> Evaluated<()> {
        let result = self.add_items(machine, items, span);
        for reference in &items.selection.references {
            self.names.item_families[reference.family].seal_if_compact();
        }
        self.places.resize(self.matrix.item_count(), 0);
        result
    }

    /// Lets expressions name the options of a family that is complete.
    pub fn publish(&self, machine: &mut Machine, family: usize, span: Span) -> Evaluated<()> {
        if self.matrix.option_count() > Term::MOST {
            let error = Limits::exceeded("a spec with rules", Term::MOST, "options");
            return Err(error.label(span, "the limit is passed here"));
        }
        let original = &self.names.option_families[family];
        machine.keep(original.len() * (original.width() + 2) * size_of::<u32>());
        let named = named::NamedFamily::new(original, &self.names.index_atoms);
        let part = |member, axis: usize| self.names.index_atoms.value(original.index(member)[axis]);
        let table = Table::new(original.ids(), original.width(), part);
        machine.keep(table.as_ref().map_or(0, Table::bytes));
        machine.options.publish(family, Arc::new(named), table);
        Ok(())
    }

    pub fn finish(mut self) -> Evaluated<(Matrix, SpecNames)> {
        self.names
            .option_families
            .iter_mut()
            .for_each(Family::seal_if_compact);
        self.names.picture = self.marks.finish();
        self.names.sizes.sort_by_key(|size| size.span);
        self.names.own_options = self.matrix.option_count();
        vars::name_fields(&mut self.names.batches);
        let matrix = scale::to_integers(self.matrix, &self.weights, &self.costs, &mut self.names)?;
        Ok((matrix, self.names))
    }

    fn counts(&self) -> [usize; 3] {
        [
            self.matrix.item_count(),
            self.matrix.option_count(),
            self.matrix.entry_count(),
        ]
    }

    fn record_size(&mut self, span: Span, title: String, before: [usize; 3]) {
        let [items, options, entries] = std::array::from_fn(|at| self.counts()[at] - before[at]);
        self.names.sizes.push(StatementSize {
            span,
            title,
            items,
            options,
            entries,
        });
    }
}

#[cold]
pub fn too_many(things: &str, limit: usize, clauses: &Clauses, otherwise: Span) -> Diagnostic {
    let label = format!(
        "{} {things} so far, and more to come from this",
        grouped(limit as u64)
    );
    Limits::exceeded("the matrix", limit, things)
        .label(clauses.innermost_loop().unwrap_or(otherwise), label)
}
