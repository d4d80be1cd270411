//! Two colours, such that each option of two items covers one of each: a chessboard under dominoes.
//!
//! Such an option covers as much of one colour as of the other, so a part in which one colour needs
//! more than the other allows has no cover. Options of other sizes are charged for what they upset.

use super::system::System;

/// Sets of bounds, in which each is known to have the same colour as its root or the other one.
pub struct Bipartition {
    parent: Vec<u32>,
    differs: Vec<bool>,
}

impl Bipartition {
    pub fn new(count: usize) -> Self {
        Self {
            parent: (0..count as u32).collect(),
            differs: vec![false; count],
        }
    }

    /// The root of the set, and whether `at` has the other colour.
    pub fn find(&mut self, mut at: usize) -> (usize, bool) {
        let mut differs = false;
        while self.parent[at] as usize != at {
            let parent = self.parent[at] as usize;
            self.differs[at] ^= self.differs[parent];
            self.parent[at] = self.parent[parent];
            differs ^= self.differs[at];
            at = self.parent[at] as usize;
        }
        (at, differs)
    }

    /// Joins the two sets, if they are apart, so that these members have different colours.
    pub fn oppose(&mut self, first: usize, second: usize) {
        let (first, first_differs) = self.find(first);
        let (second, second_differs) = self.find(second);
        if first != second {
            self.parent[first.max(second)] = first.min(second) as u32;
            self.differs[first.max(second)] = first_differs == second_differs;
        }
    }
}

/// Factors of 1 and -1 on the smallest connected part in which one colour outnumbers the other.
pub fn shortage(system: &System) -> Option<Vec<i64>> {
    let count = system.bounds.len();
    let mut parts = Bipartition::new(count);
    let mut pairs = system
        .options()
        .filter(|&option| system.entries(option).len() == 2)
        .peekable();
    pairs.peek()?;
    for option in pairs {
        let mut bounds = system.entries(option).map(|(at, _)| at);
        parts.oppose(bounds.next()?, bounds.next()?);
    }
    let places: Vec<(usize, bool)> = (0..count).map(|at| parts.find(at)).collect();
    let sign = |at: usize, flipped: bool| if places[at].1 == flipped { 1 } else { -1 };

    let mut sizes = vec![0; count];
    let mut needs = vec![[Some(0); 2]; count];
    for (at, bound) in system.bounds.iter().enumerate() {
        sizes[places[at].0] += 1;
        for (need, flipped) in needs[places[at].0].iter_mut().zip([false, true]) {
            *need = need.and_then(|need| Some(need + bound.need(sign(at, flipped))?));
        }
    }
    let mut gains = vec![0i128; count];
    for option in system.options() {
        for (at, weight) in system.entries(option) {
            gains[places[at].0] += i128::from(sign(at, false)) * i128::from(weight);
        }
        for (at, _) in system.entries(option) {
            let gain = std::mem::take(&mut gains[places[at].0]);
            if let Some(need) = &mut needs[places[at].0][usize::from(gain < 0)] {
                *need -= gain.abs();
            }
        }
    }
    let sides = (0..count).flat_map(|root| [(root, false), (root, true)]);
    let short = sides.filter(|&(root, flipped)| needs[root][usize::from(flipped)] > Some(0));
    let (root, flipped) = short.min_by_key(|&(root, _)| sizes[root])?;
    let factor = |at: usize| {
        if places[at].0 == root {
            sign(at, flipped)
        } else {
            0
        }
    };
    Some((0..count).map(factor).collect())
}
