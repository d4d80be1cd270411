//! Checks a cover against the definition. Shares no code with the engines.

use super::{Connection, Cost, Goal, Item, ItemId, Literal, Matrix, OptionId, Problem};

/// One way in which a set of options fails to be a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NoSuchOption(OptionId),
    ChosenTwice(OptionId),
    GivenMissing(OptionId),
    Forbidden(OptionId),
    NoPrimaryItem(OptionId),
    TooLittle {
        item: ItemId,
        total: u64,
    },
    TooMuch {
        item: ItemId,
        total: u64,
    },
    Clash {
        item: ItemId,
    },
    /// By its place among the matrix's connections.
    Disconnected(usize),
    Redundant(OptionId),
    WrongCost(Cost),
}

/// Secondary items record their colour in place of a total, or one of these.
const UNCOLOURED: u64 = u64::MAX - 1;
const CLASHING: u64 = u64::MAX;

const CHOSEN: u8 = 1;
const GIVEN: u8 = 2;

/// Holds scratch space, so that checking many covers allocates once.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    totals: Vec<u64>,
    /// Flags for each option, all clear between calls.
    flags: Vec<u8>,
    faults: Vec<Fault>,
}

impl Verifier {
    /// Everything that keeps `chosen` from being a cover, whatever the goal.
    pub fn cover_faults(&mut self, problem: &Problem, chosen: &[OptionId]) -> &[Fault] {
        self.examine(problem, chosen, Goal::Any)
    }

    /// Checks that `chosen` is a cover, is irredundant if it must be, and costs the known optimum.
    pub fn verify(&mut self, problem: &Problem, chosen: &[OptionId]) -> Result<(), Fault> {
        let faults = self.examine(problem, chosen, problem.goal);
        faults.first().map_or(Ok(()), |&fault| Err(fault))
    }

    fn examine(&mut self, problem: &Problem, chosen: &[OptionId], goal: Goal) -> &[Fault] {
        let option_count = problem.matrix.option_count();
        self.faults.clear();
        if let Some(&stray) = chosen.iter().find(|&&id| id as usize >= option_count) {
            self.faults.push(Fault::NoSuchOption(stray));
            return &self.faults;
        }
        self.flags.resize(option_count, 0);
        self.check_options(problem, chosen);
        self.check_items(problem, chosen);
        for (at, connection) in problem.matrix.connections().iter().enumerate() {
            if !self.is_connected(connection) {
                self.faults.push(Fault::Disconnected(at));
            }
        }
        if self.faults.is_empty() {
            self.check_goal(problem, chosen, goal);
        }
        for &option in chosen {
            self.flags[option as usize] = 0;
        }
        &self.faults
    }

    fn check_options(&mut self, problem: &Problem, chosen: &[OptionId]) {
        for &option in chosen {
            if std::mem::replace(&mut self.flags[option as usize], CHOSEN) != 0 {
                self.faults.push(Fault::ChosenTwice(option));
            }
        }
        for &option in &problem.given {
            match &mut self.flags[option as usize] {
                0 => self.faults.push(Fault::GivenMissing(option)),
                flags => *flags |= GIVEN,
            }
        }
        for &option in &problem.taken {
            if self.flags[option as usize] == 0 {
                self.faults.push(Fault::GivenMissing(option));
            }
        }
        for &option in &problem.forbidden {
            if self.flags[option as usize] != 0 {
                self.faults.push(Fault::Forbidden(option));
            }
        }
        for &option in chosen {
            if !problem.matrix.has_primary_item(option) && self.flags[option as usize] & GIVEN == 0
            {
                self.faults.push(Fault::NoPrimaryItem(option));
            }
        }
    }

    fn check_items(&mut self, problem: &Problem, chosen: &[OptionId]) {
        let matrix = &*problem.matrix;
        self.totals.clear();
        self.totals.resize(matrix.item_count(), 0);
        // With no weights or colours, each total is the number of uses.
        let is_plain = matrix.rows().is_plain();
        match is_plain {
            true => self.count_uses(matrix, chosen),
            false => self.add_entries(matrix, chosen),
        }
        let clashing = if is_plain { 2 } else { CLASHING };
        for ((item, &kind), &total) in (0..).zip(matrix.items()).zip(&self.totals) {
            let fault = match kind {
                Item::Primary { min, .. } if total < min => Fault::TooLittle { item, total },
                Item::Primary { max, .. } if total > max => Fault::TooMuch { item, total },
                Item::Secondary if total >= clashing => Fault::Clash { item },
                _ => continue,
            };
            self.faults.push(fault);
        }
    }

    fn count_uses(&mut self, matrix: &Matrix, chosen: &[OptionId]) {
        let totals = &mut self.totals[..];
        for &option in chosen {
            for &item in matrix.items_of(option) {
                totals[item as usize] += 1;
            }
        }
    }

    fn add_entries(&mut self, matrix: &Matrix, chosen: &[OptionId]) {
        for &option in chosen {
            for entry in matrix.entries(option) {
                let total = &mut self.totals[entry.item as usize];
                *total = match (matrix.item(entry.item), u64::from(entry.colour())) {
                    (Item::Primary { .. }, _) => total.saturating_add(entry.weight()),
                    (Item::Secondary, 0) if *total == 0 => UNCOLOURED,
                    (Item::Secondary, colour) if *total == 0 || *total == colour => colour,
                    (Item::Secondary, _) => CLASHING,
                };
            }
        }
    }

    /// Floods the graph from its first node.
    fn is_connected(&self, connection: &Connection) -> bool {
        let holds = |condition: Option<Literal>| {
            condition.is_none_or(|it| (self.flags[it.option as usize] != 0) == it.chosen)
        };
        let mut is_missed = Vec::from_iter(connection.nodes.iter().map(|&node| holds(node)));
        let mut neighbours = vec![Vec::new(); is_missed.len()];
        for link in connection.links.iter().filter(|link| holds(link.when)) {
            let [one, other] = link.ends.map(|end| end as usize);
            neighbours[one].push(other);
            neighbours[other].push(one);
        }
        let mut reached = Vec::from_iter(is_missed.iter().position(|&is_present| is_present));
        while let Some(node) = reached.pop() {
            if std::mem::take(&mut is_missed[node]) {
                reached.extend(&neighbours[node]);
            }
        }
        !holds(connection.guard) || !is_missed.contains(&true)
    }

    fn check_goal(&mut self, problem: &Problem, chosen: &[OptionId], goal: Goal) {
        let matrix = &*problem.matrix;
        if goal == Goal::Irredundant {
            for &option in chosen {
                let needed = matrix
                    .entries(option)
                    .any(|entry| match matrix.item(entry.item) {
                        Item::Primary { min, .. } => {
                            self.totals[entry.item as usize] - entry.weight() < min
                        }
                        Item::Secondary => false,
                    });
                if !needed && self.flags[option as usize] & GIVEN == 0 {
                    self.faults.push(Fault::Redundant(option));
                }
            }
        } else if let (true, Some(optimum)) = (goal.has_cost(), problem.optimum) {
            let cost = matrix.total_cost(chosen);
            if cost != optimum {
                self.faults.push(Fault::WrongCost(cost));
            }
        }
    }
}
