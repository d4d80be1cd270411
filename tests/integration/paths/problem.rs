//! Random problems with independent parts, as specs and by brute force.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

/// Brute force tries every set of options, so it is kept to this many.
pub const MOST_OPTIONS: usize = 12;

/// A bit for each chosen option.
pub type Cover = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Any,
    Min,
    Max,
    Irredundant,
}

#[derive(Clone, Debug)]
struct Choice {
    /// Primary items, with their weights.
    covers: Vec<(usize, u32)>,
    /// Its part's secondary item, and a colour or 0 for none.
    shares: Option<(usize, u32)>,
    cost: i64,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub goal: Goal,
    /// The least and the most of each primary item.
    bounds: Vec<(u32, Option<u32>)>,
    parts: usize,
    options: Vec<Choice>,
    given: Option<usize>,
}

/// The solutions, and under a cost goal what they cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Truth {
    pub solutions: BTreeSet<Cover>,
    pub cost: Option<i64>,
}

pub fn members(cover: Cover) -> impl Iterator<Item = usize> {
    (0..Cover::BITS as usize).filter(move |option| cover >> option & 1 == 1)
}

impl Problem {
    /// A quarter have only items that are covered exactly once. There no option is ever redundant,
    /// and the solver may change the goal.
    pub fn random(seed: u64, goal: Goal) -> Self {
        let mut rng = Rng::with_seed(seed);
        let is_exact = seed.is_multiple_of(4);
        let mut problem = Self {
            goal,
            bounds: Vec::new(),
            parts: rng.usize(2..=3),
            options: Vec::new(),
            given: None,
        };
        for part in 0..problem.parts {
            problem.add_part(part, is_exact, &mut rng);
        }
        rng.shuffle(&mut problem.options);
        problem.given = (rng.u8(..4) == 0).then(|| rng.usize(..problem.options.len()));
        problem
    }

    fn add_part(&mut self, part: usize, is_exact: bool, rng: &mut Rng) {
        let first = self.bounds.len();
        for _ in 0..rng.usize(1..=2) {
            let loose = [
                (1, Some(1)),
                (1, None),
                (1, None),
                (0, Some(2)),
                (2, Some(3)),
            ];
            self.bounds.push(
                loose[if is_exact {
                    0
                } else {
                    rng.usize(..loose.len())
                }],
            );
        }
        let items = first..self.bounds.len();
        for _ in 0..rng.usize(2..=5) {
            let sure = rng.usize(items.clone());
            let mut covers = Vec::new();
            for item in items.clone() {
                let is_heavy = !is_exact && rng.u8(..6) == 0;
                covers.extend(
                    (item == sure || rng.bool()).then_some((item, 1 + u32::from(is_heavy))),
                );
            }
            self.options.push(Choice {
                covers,
                shares: (rng.u8(..4) == 0).then(|| (part, rng.u32(..3))),
                cost: rng.i64(-1..=2),
            });
        }
    }

    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    /// Its param `banned` forbids one option, or by default none. Claims may be added at the end.
    pub fn spec(&self) -> String {
        let goal = ["any", "min cost", "max cost", "irredundant"][self.goal as usize];
        let mut spec = format!(
            "param banned = -1\ngoal {goal}\nsecondary item shared[0..<{}]\n",
            self.parts
        );
        for (item, (least, most)) in self.bounds.iter().enumerate() {
            let most = most.map_or(String::new(), |most| format!(" at most {most}"));
            writeln!(spec, "item need[{item}] at least {least}{most}").unwrap();
        }
        for (id, option) in self.options.iter().enumerate() {
            let covers = option.covers.iter();
            let mut entries =
                Vec::from_iter(covers.map(|(item, weight)| format!("need[{item}] * {weight}")));
            entries.extend(option.shares.map(|(part, colour)| match colour {
                0 => format!("shared[{part}]"),
                _ => format!("shared[{part}] = {colour}"),
            }));
            writeln!(
                spec,
                "option o[{id}] {{ {} }} cost {}",
                entries.join(", "),
                option.cost
            )
            .unwrap();
        }
        spec.extend(self.given.map(|option| format!("given o[{option}]\n")));
        spec + "forbid o[k] for k in [banned] where k >= 0\n"
    }

    pub fn brute_force(&self, banned: Option<usize>) -> Truth {
        let has = |cover: Cover, option: usize| cover >> option & 1 == 1;
        let is_cover = |cover| {
            self.given.is_none_or(|option| has(cover, option))
                && banned.is_none_or(|option| !has(cover, option))
                && self.fits(cover)
        };
        let is_irredundant =
            |&cover: &Cover| members(cover).all(|option| !is_cover(cover ^ 1 << option));
        let covers = Vec::from_iter((0..1 << self.options.len()).filter(|&cover| is_cover(cover)));
        let costs = covers.iter().map(|&cover| self.cost(cover));
        let cost = match self.goal {
            Goal::Min => costs.min(),
            Goal::Max => costs.max(),
            Goal::Any | Goal::Irredundant => None,
        };
        let solutions = covers.into_iter().filter(|cover| match self.goal {
            Goal::Any => true,
            Goal::Min | Goal::Max => Some(self.cost(*cover)) == cost,
            Goal::Irredundant => is_irredundant(cover),
        });
        Truth {
            solutions: solutions.collect(),
            cost,
        }
    }

    fn cost(&self, cover: Cover) -> i64 {
        members(cover).map(|option| self.options[option].cost).sum()
    }

    fn fits(&self, cover: Cover) -> bool {
        let mut totals = vec![0; self.bounds.len()];
        let mut colours = vec![None; self.parts];
        for option in members(cover).map(|option| &self.options[option]) {
            for &(item, weight) in &option.covers {
                totals[item] += weight;
            }
            if let Some((part, colour)) = option.shares
                && colours[part]
                    .replace(colour)
                    .is_some_and(|old| old != colour || colour == 0)
            {
                return false;
            }
        }
        let mut totals = totals.into_iter().zip(&self.bounds);
        totals
            .all(|(total, &(least, most))| total >= least && most.is_none_or(|most| total <= most))
    }
}
