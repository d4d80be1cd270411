//! Guesses which options lie in a cover, by belief propagation, and dives along the guesses.
//!
//! Each item that takes at most one option tells each of them how much weight its rivals have, and
//! an option's odds are the product of what its items tell it. Repeated, this estimates the share
//! of the covers that hold each option. A dive decides the likeliest few, updates the estimates,
//! and goes on until the first conflict. That often leaves a trail so near a cover that learning
//! soon mends the rest. Only decisions depend on it, so it cannot change an answer.
//!
//! It uses only the arithmetic that IEEE 754 fixes, so every CPU takes the same course.

use super::choices::Choices;
use super::literal::Lit;
use super::trail::Trail;
use crate::control::Work;

/// How far the first odds are scattered, so that each dive differs.
const NOISE: f64 = 0.2;
const FIRST_SWEEPS: u32 = 8;
/// Between two sweeps, one in so many of the open choices is decided. Settled estimates do no
/// better than rough ones.
const CHOICES_PER_DECISION: usize = 64;
/// A message stays within this factor of 1, which keeps products of them finite.
const STRONGEST: f64 = 1e6;
const MEMBER_TICKS: Work = 4;

pub struct Beliefs {
    /// For each member of each choice, the odds against it from that choice.
    against: Vec<f64>,
    /// For each variable, the odds that it is true.
    odds: Vec<f64>,
    /// The next decisions, the likeliest last.
    planned: Vec<(Lit, f64)>,
    /// The open members of one choice: each with its place, and its odds without that choice.
    open: Vec<(Lit, usize, f64)>,
    rng: fastrand::Rng,
}

impl Beliefs {
    pub fn new(seed: u64) -> Self {
        Self {
            against: Vec::new(),
            odds: Vec::new(),
            planned: Vec::new(),
            open: Vec::new(),
            rng: fastrand::Rng::with_seed(seed),
        }
    }

    /// About what a dive costs.
    pub fn price(choices: &Choices) -> Work {
        MEMBER_TICKS * Work::from(4 * FIRST_SWEEPS) * choices.entry_count() as Work
    }

    pub fn start_dive(&mut self, choices: &Choices, trail: &Trail, ticks: &mut Work) {
        self.planned.clear();
        self.against.clear();
        self.against.resize(choices.entry_count(), 1.0);
        self.odds.clear();
        self.odds
            .resize_with(trail.variables(), || 1.0 + NOISE * self.rng.f64());
        for _ in 0..FIRST_SWEEPS {
            self.sweep(choices, trail, ticks);
        }
    }

    /// The likeliest open member of a choice.
    pub fn next(&mut self, choices: &Choices, trail: &Trail, ticks: &mut Work) -> Option<Lit> {
        while let Some((lit, _)) = self.planned.pop() {
            if trail.is_open(lit) {
                return Some(lit);
            }
        }
        self.sweep(choices, trail, ticks);
        for members in choices.exact.iter() {
            let open = members.iter().map(|&lit| Lit(lit));
            let open = open.filter(|&lit| trail.is_open(lit));
            let likeliest = open.map(|lit| (lit, self.odds_of(lit))).max_by(by_odds);
            self.planned.extend(likeliest);
        }
        *ticks += (choices.entry_count() + 10 * self.planned.len()) as Work;
        let passed_over = self.planned.len() - self.planned.len().div_ceil(CHOICES_PER_DECISION);
        self.planned.sort_by(by_odds);
        self.planned.drain(..passed_over);
        self.planned.pop().map(|(lit, _)| lit)
    }

    fn odds_of(&self, lit: Lit) -> f64 {
        let odds = self.odds[lit.var()];
        if lit.is_positive() { odds } else { 1.0 / odds }
    }

    fn sweep(&mut self, choices: &Choices, trail: &Trail, ticks: &mut Work) {
        let mut start = 0;
        for (members, is_exact) in choices.iter() {
            self.open.clear();
            // Where no option need be chosen, that is a rival too.
            let mut total = if is_exact { 0.0 } else { 1.0 };
            for (place, lit) in (start..).zip(members.iter().map(|&lit| Lit(lit))) {
                if trail.is_open(lit) {
                    let own = self.odds_of(lit) * self.against[place];
                    total += own;
                    self.open.push((lit, place, own));
                }
            }
            start += members.len();
            *ticks += members.len() as Work + MEMBER_TICKS * self.open.len() as Work;
            for &(lit, place, own) in &self.open {
                let rivals = (total - own).clamp(1.0 / STRONGEST, STRONGEST);
                // Without damping the messages swing to and fro.
                let against = (rivals * self.against[place]).sqrt();
                self.against[place] = against;
                let odds = match lit.is_positive() {
                    true => own / against,
                    false => against / own,
                };
                self.odds[lit.var()] = odds.clamp(1e-100, 1e100);
            }
        }
    }
}

fn by_odds(one: &(Lit, f64), other: &(Lit, f64)) -> std::cmp::Ordering {
    one.1.total_cmp(&other.1)
}
