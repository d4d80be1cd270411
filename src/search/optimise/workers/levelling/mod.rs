//! Evens out the loads of a min-max or max-min goal.
//!
//! Such a cost is a number in binary, which several rows, the loads, each hold back. It improves
//! only when all the highest loads come down, so methods that look at cost alone see a plateau.
//! This one takes two loads and tries every way to share a few of their jobs between them. The
//! relaxation's bound is the mean load, which even loads meet, and that is then a proof.

mod loads;

use fastrand::Rng;

use self::loads::{Loads, Place};
use super::{Blackboard, Findings, Turn, Worker};
use crate::matrix::{Cost, OptionId};
use crate::search::linear::{Domain, LinearForm};
use crate::search::solutions::Cover;

/// All the ways to share so many jobs are tried.
const MOST_JOBS: usize = 11;
const WORK_PER_WAY: usize = 2;
const WORK_PER_JOB: usize = 12;
const LEAST_SHARE: f64 = 0.3;
const SHARE_OF_FAVOUR: f64 = 8.0;

/// A job that may change places.
struct Move {
    job: usize,
    from: Place,
    to: Place,
}

pub struct Levelling {
    loads: Loads,
    /// The cost of the best cover that it has taken up or found.
    known: Option<Cost>,
    /// Each load's jobs, in their present places.
    placed: Vec<Vec<(usize, Place)>>,
    /// By how much each load passes its limit, bits aside.
    heights: Vec<i64>,
    /// The least that the greatest height has been.
    record: i64,
    totals: Vec<i64>,
    rng: Rng,
}

impl Levelling {
    pub fn new(form: &LinearForm, seed: u64) -> Option<Self> {
        Some(Self {
            loads: Loads::new(form)?,
            known: None,
            placed: Vec::new(),
            heights: Vec::new(),
            record: 0,
            totals: Vec::new(),
            rng: Rng::with_seed(seed),
        })
    }

    /// Takes up a cover. What is neither a job nor a bit stays as it is there.
    fn move_to(&mut self, form: &LinearForm, cover: &[OptionId]) {
        let mut is_kept = vec![false; form.option_count()];
        for &option in cover {
            is_kept[option as usize] = true;
        }
        for &(bit, _) in &self.loads.bits {
            is_kept[bit as usize] = false;
        }
        self.totals = form.totals(cover);
        self.placed = vec![Vec::new(); self.loads.items.len()];
        self.heights = vec![0; self.loads.items.len()];
        for (job, places) in self.loads.jobs.iter().enumerate() {
            for &place in places {
                if std::mem::take(&mut is_kept[place.option as usize]) {
                    self.placed[place.load].push((job, place));
                    self.heights[place.load] += place.weight;
                }
            }
        }
        for (height, &item) in self.heights.iter_mut().zip(&self.loads.items) {
            // The helper that says whether this load is the highest has a weight of 1.
            let counts =
                |&(option, weight): &(OptionId, i64)| is_kept[option as usize] && weight > 1;
            let others = form.options_of.weights(item).filter(counts);
            let others: i64 = others.map(|(_, weight)| weight).sum();
            let demand = form.demand(item);
            let limit = if self.loads.sign > 0 {
                demand.max
            } else {
                demand.min
            };
            *height += self.loads.sign * (others - limit);
        }
        self.record = self.highest();
    }

    fn highest(&self) -> i64 {
        self.heights.iter().copied().max().unwrap_or(0)
    }

    /// A few jobs of either load, at random, that could go to the other.
    fn moves(&mut self, pair: [usize; 2]) -> Vec<Move> {
        let mut moves = Vec::new();
        for [load, other] in [pair, [pair[1], pair[0]]] {
            for &(job, from) in &self.placed[load] {
                let places = &self.loads.jobs[job];
                if let Ok(at) = places.binary_search_by_key(&other, |place| place.load) {
                    let to = places[at];
                    moves.push(Move { job, from, to });
                }
            }
        }
        self.rng.shuffle(&mut moves);
        moves.truncate(MOST_JOBS);
        moves
    }

    /// The set of moves, as a mask, that leaves the higher of two loads lowest. All heights up to
    /// `enough` are as good, and ties go to the first from a random start.
    fn best_way(&mut self, pair: [usize; 2], moves: &[Move], enough: i64) -> usize {
        let mut ways = vec![pair.map(|load| self.heights[load])];
        for Move { from, to, .. } in moves {
            let change = match from.load == pair[0] {
                true => [-from.weight, to.weight],
                false => [to.weight, -from.weight],
            };
            ways.extend_from_within(..);
            let half = ways.len() / 2;
            for way in &mut ways[half..] {
                *way = [way[0] + change[0], way[1] + change[1]];
            }
        }
        let start = self.rng.usize(..ways.len());
        let masks = (0..ways.len()).map(|step| step ^ start);
        let height = |&mask: &usize| ways[mask][0].max(ways[mask][1]).max(enough);
        masks.min_by_key(height).unwrap_or(0)
    }

    /// Makes the moves, unless that breaks a row that has no bits.
    fn attempt(&mut self, form: &LinearForm, moves: &[&Move]) {
        let changes = moves.iter().flat_map(|each| {
            let entries = |place: Place, sign: i64| {
                let weights = form.items_of.weights(place.option);
                weights.map(move |(item, weight)| (item as usize, sign * weight))
            };
            entries(each.from, -1).chain(entries(each.to, 1))
        });
        let changes = Vec::from_iter(changes.filter(|&(item, _)| !self.loads.has_bits[item]));
        for &(item, change) in &changes {
            self.totals[item] += change;
        }
        let is_broken =
            |&(item, _): &(usize, i64)| form.demands[item].violation(self.totals[item]) > 0;
        if changes.iter().any(is_broken) {
            for &(item, change) in &changes {
                self.totals[item] -= change;
            }
            return;
        }
        for &&Move { job, from, to } in moves {
            self.placed[from.load].retain(|&(other, _)| other != job);
            self.placed[to.load].push((job, to));
            self.heights[from.load] -= from.weight;
            self.heights[to.load] += to.weight;
        }
    }

    /// Shares out the jobs of two loads, and says what work that took.
    fn level(&mut self, form: &LinearForm) -> usize {
        let count = self.loads.items.len();
        let start = self.rng.usize(..count);
        let from_start = (0..count).map(|step| (start + step) % count);
        let highest = from_start.max_by_key(|&load| self.heights[load]);
        let one = highest.filter(|_| self.rng.bool()).unwrap_or(start);
        let pair = [one, (one + self.rng.usize(1..count)) % count];
        // To aim at the mean is to descend. To aim just below the record is to wander.
        let enough = match self.rng.bool() {
            true => self.heights.iter().sum::<i64>().div_euclid(count as i64),
            false => self.record - 1,
        };
        let moves = self.moves(pair);
        let mask = self.best_way(pair, &moves, enough);
        let chosen = (0..moves.len()).filter(|at| mask >> at & 1 == 1);
        self.attempt(form, &Vec::from_iter(chosen.map(|at| &moves[at])));
        let jobs = self.placed[pair[0]].len() + self.placed[pair[1]].len();
        (WORK_PER_WAY << moves.len()) + WORK_PER_JOB * (jobs + count + MOST_JOBS)
    }

    /// The cover with the jobs in these places, and the best bits that they allow.
    fn complete(&self, form: &LinearForm, places: &[OptionId], like: &[OptionId]) -> Option<Cover> {
        let mut domain = Domain::new(form);
        let decisions = places.iter().map(|&option| (option, true));
        domain.decide(form, decisions).ok()?;
        let kept = like.iter().map(|&option| (option, true));
        let rest = form.options().map(|option| (option, false));
        for (option, take) in self.loads.bits.iter().copied().chain(kept).chain(rest) {
            if domain.is_free(option) && !domain.attempt(form, (option, take)) {
                domain.decide(form, [(option, !take)]).ok()?;
            }
        }
        Some(domain.taken().collect())
    }
}

impl Worker for Levelling {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        match board.best {
            Some(_) => LEAST_SHARE + SHARE_OF_FAVOUR * favour,
            None => 0.0,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let form = &*board.whole;
        let Some(best) = &board.best else {
            return Findings::default();
        };
        let cost = form.total_cost(best);
        if self.known.replace(cost) != Some(cost) {
            turn.budget.charge(2 * form.size());
            self.move_to(form, best);
        }
        let mut places = None;
        while !turn.budget.is_spent() {
            turn.budget.charge(self.level(form));
            if self.highest() < self.record {
                self.record = self.highest();
                let placed = self.placed.iter().flatten();
                places = Some(Vec::from_iter(placed.map(|(_, place)| place.option)));
                turn.budget.charge(self.loads.jobs.len());
            }
        }
        let cover = places.and_then(|places| {
            turn.budget.charge(8 * form.size());
            self.complete(form, &places, best)
        });
        if let Some(cover) = &cover {
            self.known = Some(form.total_cost(cover).min(cost));
        }
        Findings {
            cover,
            ..Findings::default()
        }
    }

    fn outlasts_reductions(&self) -> bool {
        true
    }
}
