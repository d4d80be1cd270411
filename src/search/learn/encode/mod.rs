//! States a problem as constraints on literals, in time linear in its size.
//!
//! Every variable but a switch is a function of the options, so covers and full assignments match
//! one to one.

mod colours;
mod formula;
mod ladders;
mod names;
mod objective;
mod options;
mod sums;

pub use names::Names;
pub use objective::Objective;

use super::Setup;
use super::choices::Choices;
use super::clauses::{Clauses, Status};
use super::connected::Connected;
use super::exclusions::Exclusions;
use super::linear::Linear;
use super::literal::Lit;
use super::proof::Tracer;
use super::propagate::Network;
use super::propagator::{Propagator, Propagators};
use super::trail::{Reason, Trail};
use crate::control::Work;
use crate::matrix::{ItemId, Lists, Literal, Matrix, OptionId, Problem};
use formula::Formula;

/// What setting up costs for each entry, option and item.
const SETUP_TICKS: Work = 50;
/// First scores are scaled by this, so that one conflict outweighs them.
const FIRST_SCORE: f64 = 1e-3;

pub struct Encoding {
    pub names: Names,
    pub choices: Choices,
    pub network: Network,
    pub objective: Option<Objective>,
    pub tracer: Tracer,
    pub is_refuted: bool,
    /// For each variable, how soon to decide it, and which way, before there are conflicts.
    pub scores: Vec<f64>,
    pub phases: Vec<bool>,
}

struct Encoder<'a> {
    matrix: &'a Matrix,
    columns: &'a Lists,
    names: Names,
    formula: Formula,
    choices: Choices,
    tracer: Tracer,
}

/// With `is_switchable`, givens and forbids are left to assumptions, and connections get switches.
pub fn encode(
    problem: &Problem,
    setup: &Setup,
    is_switchable: Option<&dyn Fn(ItemId) -> bool>,
) -> Encoding {
    let mut encoder = Encoder {
        matrix: &problem.matrix,
        columns: &problem.matrix.columns(),
        names: Names::default(),
        formula: Formula::new(),
        choices: Choices::default(),
        tracer: Tracer::new(setup.is_traced),
    };
    encoder.name_switches(is_switchable);
    let [given, forbidden]: [&[OptionId]; 2] = match is_switchable {
        None => [&problem.given, &problem.forbidden],
        Some(_) => [&[], &[]],
    };
    encoder.name_options(problem, forbidden);
    for &option in given.iter().chain(&problem.taken) {
        encoder.formula.facts.push(encoder.option(option));
    }
    encoder.add_primary_items();
    encoder.add_secondary_items();
    let objective = encoder.finish_rows(problem.goal);
    encoder.finish(objective, setup)
}

impl Encoder<'_> {
    fn option(&self, option: OptionId) -> Lit {
        self.names.options[option as usize]
    }

    fn switch(&self, item: ItemId) -> Lit {
        self.names.items[item as usize]
    }

    fn name_switches(&mut self, is_switchable: Option<&dyn Fn(ItemId) -> bool>) {
        let mut switch = |is_wanted| match is_wanted {
            true => self.formula.fresh(),
            false => Lit::TRUE,
        };
        for item in 0..self.matrix.item_count() as ItemId {
            let is_wanted = is_switchable.is_some_and(|is_switchable| is_switchable(item));
            self.names.items.push(switch(is_wanted));
        }
        for _ in self.matrix.connections() {
            self.names.connections.push(switch(is_switchable.is_some()));
        }
    }

    fn propagators(&self) -> Vec<Box<dyn Propagator>> {
        let lit = |when: Option<Literal>| when.map_or(Lit::TRUE, |when| self.names.lit(when));
        let connections = self.matrix.connections().iter();
        let switched = connections.zip(&self.names.connections);
        Vec::from_iter(switched.map(|(connection, &switch)| {
            let guards = [switch, lit(connection.guard)];
            let nodes = connection.nodes.iter().map(|&when| lit(when));
            let links = connection.links.iter();
            let links = links.map(|link| (link.ends, lit(link.when)));
            Box::new(Connected::new(guards, nodes.collect(), links)) as Box<dyn Propagator>
        }))
    }

    /// Variables in short clauses go first, as the tree engines take the item with fewest options.
    fn first_scores(&self, seed: u64) -> Vec<f64> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut scores = vec![0.0f64; self.formula.variables()];
        for clause in self.formula.clauses.iter() {
            let share = 1.0 / clause.len() as f64;
            for &lit in clause {
                let score = &mut scores[Lit(lit).var()];
                *score = score.max(share);
            }
        }
        for score in &mut scores {
            *score = FIRST_SCORE * (*score + FIRST_SCORE * rng.f64());
        }
        scores
    }

    fn finish(self, objective: Option<Objective>, setup: &Setup) -> Encoding {
        let mut scores = self.first_scores(setup.seed);
        // To choose an option settles more than to rule it out, but what has a cost starts cheap.
        let mut phases = vec![true; self.formula.variables()];
        if let Some(objective) = &objective {
            for dear in &objective.dear {
                phases[dear.var()] = !dear.is_positive();
            }
            for bit in &objective.bits {
                scores[bit.var()] = f64::NEG_INFINITY;
            }
        }
        let propagators = self.propagators();
        let variables = self.formula.variables();
        let mut trail = Trail::new(variables);
        let mut facts = self.formula.facts.iter();
        let is_refuted = facts.any(|&fact| trail.imply(fact, Reason::Given).is_err());
        let mut clauses = Clauses::new(variables);
        for clause in self.formula.clauses.iter() {
            clauses.add(clause.iter().copied().map(Lit), Status::PERMANENT);
        }
        let size = self.matrix.entry_count() + self.matrix.item_count() + variables;
        let network = Network {
            trail,
            exclusions: Exclusions::new(self.formula.groups, variables),
            clauses,
            linear: Linear::new(self.formula.rows, variables),
            propagators: Propagators::new(propagators, variables),
            propagated: 0,
            ticks: SETUP_TICKS * size as Work,
        };
        Encoding {
            names: self.names,
            choices: self.choices,
            network,
            objective,
            tracer: self.tracer,
            is_refuted,
            scores,
            phases,
        }
    }
}
