//! Faces: nodes of a search for ties whose covers all cost the same, as problems with no costs.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::certificate::Certificate;
use crate::control::Stop;
use crate::matrix::{Cost, Matrix, OptionId};
use crate::search::Settings;
use crate::search::linear::{Domain, LinearForm};
use crate::search::presolve::Reduction;
use crate::search::product::Product;
use crate::search::solutions::{Cover, Solutions, Visitor};
use crate::search::symmetry::Branch;

/// With room for no more options than this, trying them all beats any bound.
const FEW_OPTIONS: Cost = 4;
/// The cost then becomes an item, if its ceiling is below what the bit-parallel engine can hold.
const MOST_GRANULES: Cost = 100;

/// A node that may hold ties. Its domain's trail had the length `settled` when it was certified.
pub struct Node<'a> {
    pub form: &'a LinearForm,
    pub domain: &'a Domain,
    pub certificate: Certificate,
    pub settled: usize,
    pub ceiling: Cost,
}

pub enum Shape {
    Empty,
    Face(Reduction<Arc<Matrix>>),
    /// Costs still tell its covers apart.
    Mixed,
}

impl Node<'_> {
    pub fn shape(&self, granule: Cost, may_be_wide: bool) -> Shape {
        let Self { form, domain, .. } = *self;
        let spare = self.ceiling - domain.taken().map(|option| form.cost(option)).sum::<Cost>();
        let face = |open: Reduction<LinearForm>| Shape::Face(open.map(|it| it.to_matrix().into()));
        match domain.free_count() {
            0 if spare < 0 => return Shape::Empty,
            0 => return face(form.restricted(domain)),
            _ if !may_be_wide => return Shape::Mixed,
            _ => {}
        }
        if let Some(ranges) = self
            .certificate
            .face(form, domain, self.settled, self.ceiling)
        {
            let is_overfull = |item| domain.reach(item).0 > ranges[item as usize].1;
            return match form.items().any(is_overfull) {
                true => Shape::Empty,
                false => face(form.restricted_to(domain, &ranges)),
            };
        }
        let mut free = form.options().filter(|&option| domain.is_free(option));
        let is_shallow = free.all(|option| FEW_OPTIONS * form.cost(option) >= spare.max(1));
        if !is_shallow || !(0..MOST_GRANULES).contains(&spare.div_euclid(granule)) {
            return Shape::Mixed;
        }
        face(form.restricted(domain).map(|open| {
            let weight = |option| (open.cost(option) / granule).min(MOST_GRANULES) as u64;
            open.with_item((0, (spare / granule) as i64), weight)
        }))
    }
}

pub struct Face<'a> {
    pub covers: Product,
    /// From one of those to a cover of the form, and from there to one of the matrix.
    pub to_form: &'a dyn Fn(&[OptionId]) -> Cover,
    pub to_matrix: &'a dyn Fn(&[OptionId]) -> Cover,
    /// The branch that it is in, and how often the tree has started again.
    pub branch: &'a Branch,
    pub restarts: usize,
}

impl Face<'_> {
    /// Visits the matrix's covers that it stands for.
    pub fn list(
        &self,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<ControlFlow<()>, Stop> {
        // An early end has the stop, if that is its reason.
        let mut ended = Ok(());
        self.covers.list(settings, limit, &mut |cover| {
            ended = self
                .branch
                .each_image(&(self.to_form)(cover), &mut |image| {
                    settings.control.check().map_err(Some)?;
                    visit(&(self.to_matrix)(image)).continue_value().ok_or(None)
                });
            ended.map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })?;
        match ended {
            Ok(()) => Ok(ControlFlow::Continue(())),
            Err(stop) => stop.map_or(Ok(ControlFlow::Break(())), Err),
        }
    }
}
