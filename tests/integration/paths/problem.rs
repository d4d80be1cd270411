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

/// Each names options by their numbers.
#[derive(Clone, Debug)]
enum Rule {
    /// If the first is chosen, so is one of the others.
    Implies([usize; 3]),
    /// Those that are chosen stand side by side in this row.
    Connected([usize; 3]),
    /// Paid if the first is chosen and the second is not.
    Penalty([usize; 2], i64),
    /// Among the best by cost, as many of these as can be.
    SecondGoal([usize; 3]),
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub goal: Goal,
    /// The least and the most of each primary item.
    bounds: Vec<(u32, Option<u32>)>,
    parts: usize,
    options: Vec<Choice>,
    given: Option<usize>,
    rules: Vec<Rule>,
}

/// The solutions, and under a cost goal what they cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Truth {
    pub solutions: BTreeSet<Cover>,
    pub cost: Option<i64>,
}

pub fn has(cover: Cover, option: usize) -> bool {
    cover >> option & 1 == 1
}

pub fn members(cover: Cover) -> impl Iterator<Item = usize> {
    (0..Cover::BITS as usize).filter(move |&option| has(cover, option))
}

impl Problem {
    /// A quarter have only items that are covered exactly once. There no option is ever redundant,
    /// and the solver may change the goal. Half have rules, where the goal allows them.
    pub fn random(seed: u64, goal: Goal) -> Self {
        let mut rng = Rng::with_seed(seed);
        let is_exact = seed.is_multiple_of(4);
        let mut problem = Self {
            goal,
            bounds: Vec::new(),
            parts: rng.usize(2..=3),
            options: Vec::new(),
            given: None,
            rules: Vec::new(),
        };
        for part in 0..problem.parts {
            problem.add_part(part, is_exact, &mut rng);
        }
        rng.shuffle(&mut problem.options);
        problem.given = (rng.u8(..4) == 0).then(|| rng.usize(..problem.options.len()));
        if goal != Goal::Irredundant && seed % 2 == 1 {
            problem.add_rules(&mut rng);
        }
        problem
    }

    fn add_rules(&mut self, rng: &mut Rng) {
        // An option that covers nothing is written as a switch.
        self.options.push(Choice {
            covers: Vec::new(),
            shares: None,
            cost: rng.i64(0..=1),
        });
        let mut all = Vec::from_iter(0..self.options.len());
        let mut three = |rng: &mut Rng| {
            rng.shuffle(&mut all);
            [all[0], all[1], all[2]]
        };
        self.rules.push(Rule::Implies(three(rng)));
        if rng.bool() {
            self.rules.push(Rule::Connected(three(rng)));
        }
        if self.goal != Goal::Max {
            let [first, second, _] = three(rng);
            self.rules
                .push(Rule::Penalty([first, second], rng.i64(-1..=2)));
        }
        if self.goal != Goal::Any && rng.bool() {
            self.rules.push(Rule::SecondGoal(three(rng)));
        }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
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
        let mut goal = format!(
            "goal {}",
            ["any", "min cost", "max cost", "irredundant"][self.goal as usize]
        );
        let mut spec = format!(
            "param banned = -1\nsecondary item shared[0..<{}]\n",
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
            let body = match entries.is_empty() {
                true => String::new(),
                false => format!("{{ {} }}", entries.join(", ")),
            };
            writeln!(spec, "option o[{id}] {body} cost {}", option.cost).unwrap();
        }
        for rule in &self.rules {
            match rule {
                Rule::Implies([a, b, c]) => writeln!(spec, "require o[{b}] or o[{c}] where o[{a}]"),
                Rule::Connected(row @ [a, b, c]) => {
                    writeln!(spec, "require connected([k for k in {row:?} where o[k]], [({a}, {b}), ({b}, {c})])")
                }
                Rule::Penalty([a, b], amount) => writeln!(spec, "penalty {amount} where o[{a}] and not o[{b}]"),
                Rule::SecondGoal(some) => write!(goal, " then max count(o[{some:?}])"),
            }
            .unwrap();
        }
        writeln!(spec, "{goal}").unwrap();
        spec.extend(self.given.map(|option| format!("given o[{option}]\n")));
        spec + "forbid o[k] for k in [banned] where k >= 0\n"
    }

    pub fn brute_force(&self, banned: Option<usize>) -> Truth {
        let is_cover = |cover| {
            self.given.is_none_or(|option| has(cover, option))
                && banned.is_none_or(|option| !has(cover, option))
                && self.fits(cover)
                && self.obeys_rules(cover)
        };
        let is_irredundant =
            |&cover: &Cover| members(cover).all(|option| !is_cover(cover ^ 1 << option));
        let covers = Vec::from_iter((0..1 << self.options.len()).filter(|&cover| is_cover(cover)));
        let best = covers.iter().copied().min_by_key(|&cover| self.rank(cover));
        let solutions = covers.into_iter().filter(|cover| match self.goal {
            Goal::Any => true,
            Goal::Min | Goal::Max => Some(self.rank(*cover)) == best.map(|best| self.rank(best)),
            Goal::Irredundant => is_irredundant(cover),
        });
        let best = best.filter(|_| matches!(self.goal, Goal::Min | Goal::Max));
        Truth {
            solutions: solutions.collect(),
            cost: best.map(|best| self.cost(best)),
        }
    }

    /// Less is better.
    fn rank(&self, cover: Cover) -> (i64, i64) {
        let sign = if self.goal == Goal::Max { -1 } else { 1 };
        let second = self.rules.iter().map(|rule| match rule {
            Rule::SecondGoal(some) => some.iter().filter(|&&option| has(cover, option)).count(),
            _ => 0,
        });
        (sign * self.cost(cover), -(second.sum::<usize>() as i64))
    }

    fn cost(&self, cover: Cover) -> i64 {
        let costs = members(cover).map(|option| self.options[option].cost);
        costs.sum::<i64>() + self.penalty(cover)
    }

    pub fn penalty(&self, cover: Cover) -> i64 {
        let amounts = self.rules.iter().map(|rule| match *rule {
            Rule::Penalty([a, b], amount) if has(cover, a) && !has(cover, b) => amount,
            _ => 0,
        });
        amounts.sum()
    }

    fn obeys_rules(&self, cover: Cover) -> bool {
        let chosen = |options: &[usize; 3]| options.map(|option| has(cover, option));
        self.rules.iter().all(|rule| match rule {
            Rule::Implies(options) => chosen(options) != [true, false, false],
            Rule::Connected(options) => chosen(options) != [true, false, true],
            Rule::Penalty(..) | Rule::SecondGoal(_) => true,
        })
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
