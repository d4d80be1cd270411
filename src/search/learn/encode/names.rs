//! The literals that stand for a problem's options and switches.

use super::super::assumptions::Assumption;
use super::super::literal::Lit;
use super::super::trail::Trail;
use crate::matrix::{Literal, OptionId};

#[derive(Default)]
pub struct Names {
    /// For each option, that it is chosen.
    pub options: Vec<Lit>,
    /// For each item, that it applies. It is the constant if the item cannot be switched.
    pub items: Vec<Lit>,
    /// The same for each connection.
    pub connections: Vec<Lit>,
}

impl Names {
    pub fn lit(&self, literal: Literal) -> Lit {
        self.options[literal.option as usize].signed(literal.chosen)
    }

    pub fn assumed(&self, assumption: Assumption) -> Lit {
        match assumption {
            Assumption::Option(literal) => self.lit(literal),
            Assumption::Item(item) => self.items[item as usize],
            Assumption::Connection(place) => self.connections[place],
        }
    }

    pub fn switches(&self) -> impl Iterator<Item = Lit> + '_ {
        let all = self.items.iter().chain(&self.connections);
        all.copied().filter(|&lit| lit != Lit::TRUE)
    }

    /// The options that the trail has chosen.
    pub fn cover(&self, trail: &Trail) -> Vec<OptionId> {
        let options = (0..).zip(&self.options);
        let chosen = options.filter(|&(_, &lit)| trail.is_true(lit));
        chosen.map(|(option, _)| option).collect()
    }

    /// A literal for each option, which says whether it is among `chosen`. They go from the last
    /// option to the first, so that a helper that was left out is overruled by the option it negates.
    pub fn near(&self, chosen: &[OptionId]) -> Vec<Lit> {
        let mut lits = Vec::from_iter(self.options.iter().map(|&lit| !lit));
        for &option in chosen {
            lits[option as usize] = self.options[option as usize];
        }
        lits.reverse();
        lits
    }
}
