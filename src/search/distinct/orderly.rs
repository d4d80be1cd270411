//! Finds one solution of each class, by a search that rejects isomorphic partial solutions.
//!
//! Once a node is done, every solution that holds its options is in a class that has been seen. So
//! is every solution that holds an image of them. Hence a node is skipped if an isomorphic one was
//! met before, and an option that is done with at a node takes its whole orbit under the node's
//! stabiliser along. A node with few solutions, or no symmetry left, goes to the usual engines. What
//! they find is new if its canonical form is.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{Symmetries, aside, to_the_end, unless_impatient, unstarted};
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{ItemId, OptionId, Problem, Verifier};
use crate::search::presolve::Reduction;
use crate::search::solutions::Cover;
use crate::search::symmetry::{Form, Group, Images, canonical, orbits_meeting, unmet};
use crate::search::{Settings, list};

/// A group is listed if it is no larger than this, and takes no more images in all. A solution's
/// least image then names its class, which is far cheaper than its canonical form.
const MOST_ELEMENTS: usize = 2000;
const MOST_IMAGES: usize = 1 << 24;
/// A node with no more solutions than this is not worth branching on: where the group is listed,
/// and where it is not.
const FEW_CHEAP_SOLUTIONS: u64 = 200;
const FEW_SOLUTIONS: u64 = 3;
/// Nor is one that the engines settle in this much work, over the order of its stabiliser.
const PATIENCE: Work = 40 * MILLISECOND;
/// About what it costs to set the engines up: in all, and for each entry.
const SET_UP_WORK: Work = MILLISECOND / 5;
const SET_UP_WORK_PER_ENTRY: Work = 100;

/// Hears of each solution of a new class, and of none now and then, with the work so far.
type Listener<'a> = dyn FnMut(Option<&[OptionId]>, Work) -> ControlFlow<()> + 'a;

/// Why the search ends early.
enum Exit {
    Enough,
    Stopped(Stop),
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The solutions that hold all of `taken`. Those with one of `left` are done with.
#[derive(Clone, Default)]
struct Node {
    taken: Vec<OptionId>,
    left: Vec<OptionId>,
}

/// A node with the orbits that are still to be branched on.
struct Fork {
    node: Node,
    orbits: std::vec::IntoIter<Vec<OptionId>>,
}

pub struct Orderly<'a> {
    symmetries: &'a Symmetries,
    problem: &'a Problem,
    settings: &'a Settings,
    /// For the nodes below the root.
    unstarted: Settings,
    /// Empty unless the group is small.
    elements: Vec<Images>,
    nodes: FxHashSet<Form>,
    /// The classes so far, in one of the two.
    least_images: FxHashSet<Cover>,
    forms: FxHashSet<Form>,
    work: Work,
}

impl<'a> Orderly<'a> {
    pub fn new(symmetries: &'a Symmetries, problem: &'a Problem, settings: &'a Settings) -> Self {
        let options = problem.matrix.option_count();
        let order = symmetries.group.capped_order();
        let is_small = order <= MOST_ELEMENTS && order * options <= MOST_IMAGES;
        Self {
            symmetries,
            problem,
            settings,
            unstarted: unstarted(settings),
            elements: match is_small && settings.tuning.least_images {
                true => symmetries.group.elements(options),
                false => Vec::new(),
            },
            nodes: FxHashSet::default(),
            least_images: FxHashSet::default(),
            forms: FxHashSet::default(),
            work: 0,
        }
    }

    pub fn run(mut self, listen: &mut Listener) -> Result<(), Stop> {
        match self.search(listen) {
            Ok(()) | Err(Exit::Enough) => Ok(()),
            Err(Exit::Stopped(stop)) => Err(stop),
        }
    }

    fn search(&mut self, listen: &mut Listener) -> Result<(), Exit> {
        // The engines are better at the first few solutions, and at showing that there is none.
        let root = Node::default();
        if self.list(&root, Some(self.few() + 1), listen)? <= self.few() {
            return Ok(());
        }
        let mut forks = Vec::from_iter(self.branch(root, &self.symmetries.group, listen)?);
        while let Some(fork) = forks.last_mut() {
            let Some(orbit) = fork.orbits.next() else {
                forks.pop();
                continue;
            };
            let mut child = fork.node.clone();
            child.taken.push(orbit[0]);
            fork.node.left.extend(orbit);
            forks.extend(self.visit(child, listen)?);
            tell(listen, None, self.work)?;
        }
        Ok(())
    }

    fn visit(&mut self, mut node: Node, listen: &mut Listener) -> Result<Option<Fork>, Exit> {
        let (form, stabiliser) = self.canonical(&node.taken)?;
        if !self.nodes.insert(form) {
            return Ok(None);
        }
        if stabiliser.is_trivial() {
            self.list(&node, None, listen)?;
            return Ok(None);
        }
        let done = FxHashSet::from_iter(node.left.iter().map(|&it| stabiliser.leader(it)));
        let options = self.problem.matrix.options();
        node.left = Vec::from_iter(options.filter(|&it| done.contains(&stabiliser.leader(it))));
        let Some(covers) = self.few_solutions(&node, &stabiliser)? else {
            return self.branch(node, &stabiliser, listen);
        };
        for cover in covers {
            self.offer(&cover, listen)?;
        }
        Ok(None)
    }

    /// Branches on the unmet item whose options have fewest orbits, or else on every option.
    fn branch(
        &mut self,
        node: Node,
        stabiliser: &Group,
        listen: &mut Listener,
    ) -> Result<Option<Fork>, Exit> {
        let problem = self.narrowed(&node);
        let taken = [&problem.given[..], &problem.taken].concat();
        let Some(rest) = Reduction::of(&problem.matrix, &taken, &problem.forbidden) else {
            return Ok(None);
        };
        let columns = rest.inner.columns();
        let all = stabiliser.orbits_among(rest.options.iter().copied());
        let meeting = |item| orbits_meeting(&rest.outer_ids(columns.ids(item)), stabiliser, &all);
        let merit = |&item: &ItemId| (meeting(item).len(), columns.ids(item).len());
        let orbits = match unmet(&rest.inner).min_by_key(merit) {
            Some(item) => meeting(item).into_iter().map(Vec::from).collect(),
            None => {
                if Verifier::default().verify(&problem, &rest.taken).is_ok() {
                    self.offer(&rest.taken, listen)?;
                }
                all
            }
        };
        let orbits = orbits.into_iter();
        Ok(Some(Fork { node, orbits }))
    }

    fn few(&self) -> u64 {
        match self.elements.is_empty() {
            _ if self.settings.tuning.eager => 0,
            true => FEW_SOLUTIONS,
            false => FEW_CHEAP_SOLUTIONS,
        }
    }

    /// All the node's solutions, if they are few and soon found. One thread's work repeats exactly.
    fn few_solutions(
        &mut self,
        node: &Node,
        stabiliser: &Group,
    ) -> Result<Option<Vec<Cover>>, Stop> {
        let brief = Settings {
            threads: 1,
            patience: PATIENCE / stabiliser.capped_order() as Work,
            ..self.unstarted.clone()
        };
        let problem = self.narrowed(node);
        let mut covers = Vec::new();
        let listed = aside(&brief, |brief| {
            list(&problem, brief, Some(self.few() + 1), &mut |cover| {
                covers.push(cover.to_vec());
                ControlFlow::Continue(())
            })
        });
        let is_whole = unless_impatient(listed, self.settings)?.is_some();
        self.work += self.set_up_work()
            + if is_whole {
                0
            } else {
                brief.patience + MILLISECOND
            };
        Ok((is_whole && covers.len() as u64 <= self.few()).then_some(covers))
    }

    /// Offers the node's solutions, and says how many they were.
    fn list(
        &mut self,
        node: &Node,
        limit: Option<u64>,
        listen: &mut Listener,
    ) -> Result<u64, Exit> {
        let problem = self.narrowed(node);
        let mut found = 0;
        let mut offered = Ok(());
        self.work += self.set_up_work();
        let settings = match node.taken.is_empty() {
            true => self.settings.clone(),
            false => self.unstarted.clone(),
        };
        aside(&settings, |quiet| {
            list(&problem, quiet, limit, &mut |cover| {
                found += 1;
                offered = self.offer(cover, listen);
                match offered {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            })
        })?;
        offered.map(|()| found)
    }

    fn offer(&mut self, cover: &[OptionId], listen: &mut Listener) -> Result<(), Exit> {
        let is_new = if self.elements.is_empty() {
            let (form, _) = self.canonical(cover)?;
            self.forms.insert(form)
        } else {
            self.work += (10 * self.elements.len() * cover.len()) as Work;
            self.least_images.insert(least_image(cover, &self.elements))
        };
        self.settings.control.progress().solutions += f64::from(is_new);
        tell(listen, is_new.then_some(cover), self.work)
    }

    fn canonical(&mut self, options: &[OptionId]) -> Result<(Form, Group), Stop> {
        let job = |budget: &mut Budget| canonical(&self.symmetries.graph, options, budget);
        to_the_end(&self.settings.control, &mut self.work, job)
    }

    fn narrowed(&self, node: &Node) -> Problem {
        let mut problem = self.problem.clone();
        problem.taken.extend(&node.taken);
        problem.forbidden.extend(&node.left);
        problem
    }

    fn set_up_work(&self) -> Work {
        SET_UP_WORK + SET_UP_WORK_PER_ENTRY * self.problem.matrix.entry_count() as Work
    }
}

fn tell(listen: &mut Listener, cover: Option<&[OptionId]>, work: Work) -> Result<(), Exit> {
    match listen(cover, work) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Exit::Enough),
    }
}

fn least_image(cover: &[OptionId], elements: &[Images]) -> Cover {
    let mut least = cover.to_vec();
    let mut image = Vec::new();
    for images in elements {
        image.clear();
        image.extend(cover.iter().map(|&option| images[option as usize]));
        if image.iter().min() <= least.first() {
            image.sort_unstable();
            if image < least {
                std::mem::swap(&mut image, &mut least);
            }
        }
    }
    least
}
