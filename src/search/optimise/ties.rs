//! All the covers that cost the optimum.
//!
//! Branch and bound runs with the optimum as its ceiling. Once costs no longer tell a node's
//! covers apart, the node is a face: a problem with no costs, whose covers are just the ties below
//! it. Faces are disjoint, and the engines for all covers list, count or sample each.
//!
//! Where the relaxation is weak that tree is vast, so the learning engine races it for the whole list.
//! Where the form is symmetric the tree starts again from orbital branches, and each cover of a face
//! then stands for its images.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::Optimiser;
use super::certificate::Scale;
use super::faces::{Face, Node, Shape};
use super::reduce::{Keep, reduce};
use super::simplex_tree::{SimplexTree, Visit};
use super::workers::Forest;
use crate::control::{Budget, Stop, Work};
use crate::matrix::{Goal, Problem};
use crate::search::folding::{Effort, Folding};
use crate::search::linear::{Domain, Encoding};
use crate::search::presolve::Reduction;
use crate::search::product::Product;
use crate::search::race::{Event, Learner, Standing};
use crate::search::solutions::{Cover, Solutions, Visitor, falling_order, positions};
use crate::search::symmetry::Branch;
use crate::search::{Settings, covers};

/// The tree's size is not estimated, and is taken to be large.
const ASSUMED_WORK: f64 = 1e14;
/// The learner's list is held in memory, and it gives up when that passes so many options.
const MOST_HELD: usize = 1 << 22;
/// Images must be counted one by one. So a count folds its tree only while it is below the first
/// of these, and starts again without if it passes the second.
const MOST_BEFORE_FOLDING: u64 = 1 << 14;
const MOST_IMAGES: u64 = 1 << 22;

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

type FaceVisitor<'a> = dyn FnMut(Face) -> Result<ControlFlow<()>, Stop> + 'a;

impl Ties {
    /// Ends early with all the covers, those of the faces so far too, if the learner lists them first.
    /// While it `may_fold`, it may start again.
    fn each_face(
        &self,
        may_fold: &Cell<bool>,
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
        let root = tree.open.clone();
        let mut folding = Folding::new(&self.0.matrix, settings);
        let mut branch = Branch::default();
        let mut later_branches = Vec::new();
        let mut restarts = 0;
        while let Some(root) = root.first() {
            let effort = Effort {
                work: standing.work + learner.as_ref().map_or(0.0, Learner::allowance),
                forecast: ASSUMED_WORK,
                covers: standing.covers,
            };
            let is_due = may_fold.get() && folding.is_due(&effort, settings);
            if is_due && folding.refold(&form.to_matrix(), true, &effort, settings) {
                tree.open.clear();
                later_branches = Vec::from_iter(folding.branches().iter().rev().cloned());
                restarts += 1;
            }
            if let Some(next) = later_branches.pop_if(|_| tree.open.is_empty()) {
                tree.open_branch(root, &next, 0);
                branch = next;
            }
            let Some(mut node) = tree.open.pop() else {
                break;
            };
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
            let Some(covers) = covers::of(&problem, settings)? else {
                continue;
            };
            let flow = visit(Face {
                covers,
                to_form: &|cover| face.lift(cover),
                to_matrix: &|cover| encoding.without_switches(rest.lift(cover)),
                branch: &branch,
                restarts,
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(None)
    }

    /// How many there are, and all of them if the learner listed them.
    fn census(
        &self,
        may_fold: bool,
        settings: &Settings,
    ) -> Result<(BigUint, Option<Vec<Cover>>), Stop> {
        let quiet = settings.unwatched();
        let may_fold = Cell::new(may_fold);
        let most_images = if settings.tuning.eager {
            3
        } else {
            MOST_IMAGES
        };
        let mut count = BigUint::ZERO;
        let mut images = 0;
        let mut restarts = 0;
        let learnt = self.each_face(&may_fold, settings, &mut |face| {
            if std::mem::replace(&mut restarts, face.restarts) != restarts {
                images = 0;
            }
            let mut flow = ControlFlow::Continue(());
            if restarts == 0 {
                count += face.covers.count(&quiet)?;
                may_fold.set(may_fold.get() && count < MOST_BEFORE_FOLDING.into());
            } else {
                flow = face.list(&quiet, None, &mut |_| {
                    images += 1;
                    match images > most_images {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    }
                })?;
                count = images.into();
            }
            settings.control.progress().solutions = count.to_f64().unwrap_or(f64::MAX);
            Ok(flow)
        })?;
        if images > most_images {
            return self.census(false, settings);
        }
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
        let may_fold = Cell::new(true);
        let learnt = self.each_face(&may_fold, settings, &mut |face| {
            face.list(&quiet, limit, &mut |cover| {
                if face.restarts > 0 && visited.contains(cover) {
                    return ControlFlow::Continue(());
                }
                settings.control.progress().solutions += 1.0;
                may_fold.set(held <= MOST_HELD);
                if held <= MOST_HELD {
                    held += cover.len() + 1;
                    visited.insert(cover.to_vec());
                }
                visit(cover)
            })
        })?;
        let mut fresh = learnt
            .iter()
            .flatten()
            .filter(|cover| !visited.contains(*cover));
        let _ = fresh.try_for_each(|cover| visit(cover));
        Ok(())
    }

    fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        Ok(self.census(true, settings)?.0)
    }

    /// A position picks a face in proportion to its covers, and the draw is then made within it.
    fn draw(
        &mut self,
        draws: usize,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<Vec<Cover>, Stop> {
        let quiet = settings.unwatched();
        // The draws need the same faces again, in the same order.
        let (count, learnt) = self.census(false, settings)?;
        if let Some(covers) = learnt {
            return Ok((0..draws)
                .filter_map(|_| rng.choice(&covers).cloned())
                .collect());
        }
        let positions = positions(&count, draws, rng);
        let mut waiting = falling_order(&positions);
        let mut drawn = vec![Vec::new(); positions.len()];
        let mut passed = BigUint::ZERO;
        self.each_face(&Cell::new(false), settings, &mut |mut face| {
            passed += face.covers.count(&quiet)?;
            let places = waiting.split_off(waiting.partition_point(|&at| positions[at] >= passed));
            if !places.is_empty() {
                for (cover, place) in face
                    .covers
                    .draw(places.len(), rng, &quiet)?
                    .iter()
                    .zip(places)
                {
                    drawn[place] = (face.to_matrix)(&(face.to_form)(cover));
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
