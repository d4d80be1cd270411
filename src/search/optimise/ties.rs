//! All the covers that cost the optimum.
//!
//! Branch and bound runs with the optimum as its ceiling. Once costs no longer tell a node's
//! covers apart, the node is a face: a problem with no costs, whose covers are just the ties below
//! it. Faces are disjoint, and the engines for all covers list, count or sample each.
//!
//! Where the relaxation is weak that tree is vast, so the learning engine races it for the whole list.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::Optimiser;
use super::certificate::{Certificate, Scale};
use super::reduce::{Keep, reduce};
use super::simplex_tree::{SimplexTree, Visit};
use crate::control::{Budget, Stop, Work};
use crate::matrix::{Cost, Goal, Matrix, OptionId, Problem};
use crate::search::linear::{Domain, Encoding, LinearForm};
use crate::search::presolve::Reduction;
use crate::search::product::Product;
use crate::search::race::{Event, Learner, Standing};
use crate::search::solutions::{Cover, Solutions, Visitor, falling_order, positions};
use crate::search::{Settings, covers};

/// With room for no more options than this, trying them all beats any bound.
const FEW_OPTIONS: Cost = 4;
/// The cost then becomes an item, if its ceiling is below what the bit-parallel engine can hold.
const MOST_GRANULES: Cost = 100;

/// The tree's size is not estimated, and is taken to be large.
const ASSUMED_WORK: f64 = 1e14;
/// The learner's list is held in memory, and it gives up when that passes so many options.
const MOST_HELD: usize = 1 << 22;

/// For a problem whose optimum is known. `None` if no cover is that good.
pub fn ties(problem: &Problem, settings: &Settings) -> Result<Option<Product>, Stop> {
    let (Some(whole), Some(optimum)) = (Reduction::new(problem), problem.optimum) else {
        return Ok(None);
    };
    let goal = problem.goal;
    let mut spare = optimum - problem.matrix.total_cost(&whole.taken);
    let product = Product::new(whole, |part| Box::new(Ties(part)), settings);
    let matrix = &product.whole().inner;
    // Each component's optimum is held by its first option. The last has what the others leave.
    let mut optima = vec![0; matrix.option_count()];
    let Some((last, others)) = product.components().split_last() else {
        return Ok((spare == 0).then_some(product));
    };
    let quiet = settings.unwatched();
    for options in others {
        let part = Reduction::of_components(matrix, options).inner;
        let best =
            Optimiser::new(&part, goal.sign(), 0, None, &quiet).run(Work::MAX, &|_, _| false);
        let Some(own) = best.stop.map_or(Ok(best.bound), Err)? else {
            return Ok(None);
        };
        optima[options[0] as usize] = own;
        spare -= own;
    }
    optima[last[0] as usize] = spare;
    Ok(Some(product.posed(move |part, options| {
        part.goal = goal;
        part.optimum = Some(options.iter().map(|&it| optima[it as usize]).sum());
    })))
}

/// The covers of a reduction's matrix that cost its optimum. None is better.
struct Ties(Problem);

/// Is given each face's covers, and the way back from them.
type FaceVisitor<'a> =
    dyn FnMut(Product, &dyn Fn(&[OptionId]) -> Cover) -> Result<ControlFlow<()>, Stop> + 'a;

impl Ties {
    /// Ends early with all the covers, those of the faces so far too, if the learner lists them first.
    fn each_face(
        &self,
        settings: &Settings,
        visit: &mut FaceVisitor,
    ) -> Result<Option<Vec<Cover>>, Stop> {
        let sign = self.0.goal.sign();
        let encoding = Encoding::new(&self.0.matrix, sign);
        let Ok(rest) = reduce(
            &encoding.form,
            Domain::new(&encoding.form),
            Keep::All,
            settings,
        ) else {
            return Ok(None);
        };
        let rest = rest.map(Arc::new);
        let form = &rest.inner;
        let ceiling = sign * self.0.optimum.unwrap_or(0) - encoding.form.total_cost(&rest.taken);
        let scale = Scale::new(form);
        let mut tree = SimplexTree::new(form.clone(), scale);
        let mut budget = Budget::unlimited(&settings.control);
        let mut learner = Learner::of_ties(&self.0, settings);
        let mut standing = Standing {
            work_left: ASSUMED_WORK,
            ..Standing::default()
        };
        let mut learnt = Vec::new();
        let mut held = 0;
        while let Some(mut node) = tree.open.pop() {
            if budget.spent() > settings.patience {
                return Err(Stop::Timeout);
            }
            standing.work = budget.spent() as f64;
            learner
                .iter_mut()
                .for_each(|learner| learner.keep_pace(standing));
            while let Some(event) = learner.as_mut().map_or(Ok(None), Learner::next)? {
                let Event::Cover(cover) = event else {
                    return Ok(Some(learnt));
                };
                held += cover.len() + 1;
                learnt.push(cover);
                learner.take_if(|_| held > MOST_HELD);
            }
            let visited = tree.visit(&mut node, ceiling, &mut budget);
            settings.control.check()?;
            settings.control.progress().nodes += 1;
            let Visit::Open {
                certificate,
                settled,
            } = visited
            else {
                continue;
            };
            let open = Node {
                form,
                domain: &tree.domain,
                certificate,
                settled,
                ceiling,
            };
            let face = match open.shape(scale.granule, settings.tuning.faces) {
                Shape::Empty => continue,
                Shape::Face(face) => face,
                Shape::Mixed => {
                    tree.branch(&node, ceiling, &mut budget);
                    continue;
                }
            };
            standing.covers += 1.0;
            let problem = Problem::new(face.inner.clone(), Goal::Any);
            let lift = |cover: &[OptionId]| encoding.without_switches(rest.lift(&face.lift(cover)));
            if let Some(covers) = covers::of(&problem, settings)?
                && visit(covers, &lift)?.is_break()
            {
                break;
            }
        }
        Ok(None)
    }

    /// How many there are, and all of them if the learner listed them.
    fn census(&self, settings: &Settings) -> Result<(BigUint, Option<Vec<Cover>>), Stop> {
        let quiet = settings.unwatched();
        let mut count = BigUint::ZERO;
        let learnt = self.each_face(settings, &mut |face, _| {
            count += face.count(&quiet)?;
            settings.control.progress().solutions = count.to_f64().unwrap_or(f64::MAX);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((
            learnt.as_ref().map_or(count, |covers| covers.len().into()),
            learnt,
        ))
    }
}

impl Solutions for Ties {
    fn list(
        &self,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        let quiet = settings.unwatched();
        // The learner cannot win once more than it may hold has been visited.
        let mut visited = FxHashSet::default();
        let mut held = 0;
        let learnt = self.each_face(settings, &mut |face, lift| {
            let mut flow = ControlFlow::Continue(());
            face.list(&quiet, limit, &mut |cover| {
                let cover = lift(cover);
                settings.control.progress().solutions += 1.0;
                flow = visit(&cover);
                if held <= MOST_HELD {
                    held += cover.len() + 1;
                    visited.insert(cover);
                }
                flow
            })?;
            Ok(flow)
        })?;
        let mut fresh = learnt
            .iter()
            .flatten()
            .filter(|cover| !visited.contains(*cover));
        let _ = fresh.try_for_each(|cover| visit(cover));
        Ok(())
    }

    fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        Ok(self.census(settings)?.0)
    }

    /// A position picks a face in proportion to its covers, and the draw is then made within it.
    fn draw(
        &mut self,
        draws: usize,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<Vec<Cover>, Stop> {
        let quiet = settings.unwatched();
        let (count, learnt) = self.census(settings)?;
        if let Some(covers) = learnt {
            return Ok((0..draws)
                .filter_map(|_| rng.choice(&covers).cloned())
                .collect());
        }
        let positions = positions(&count, draws, rng);
        let mut waiting = falling_order(&positions);
        let mut drawn = vec![Vec::new(); positions.len()];
        let mut passed = BigUint::ZERO;
        self.each_face(settings, &mut |mut face, lift| {
            passed += face.count(&quiet)?;
            let places = waiting.split_off(waiting.partition_point(|&at| positions[at] >= passed));
            if !places.is_empty() {
                for (cover, place) in face.draw(places.len(), rng, &quiet)?.iter().zip(places) {
                    drawn[place] = lift(cover);
                }
            }
            Ok(match waiting.is_empty() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })?;
        Ok(drawn)
    }
}

/// A node that may hold ties. Its domain's trail had the length `settled` when it was certified.
struct Node<'a> {
    form: &'a LinearForm,
    domain: &'a Domain,
    certificate: Certificate,
    settled: usize,
    ceiling: Cost,
}

enum Shape {
    Empty,
    Face(Reduction<Arc<Matrix>>),
    /// Costs still tell its covers apart.
    Mixed,
}

impl Node<'_> {
    fn shape(&self, granule: Cost, may_be_wide: bool) -> Shape {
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
