//! Improves a cover by freeing some options that lie close together, and solving for those.

use std::collections::VecDeque;

use fastrand::Rng;

use super::contest::Contest;
use super::domain::Domain;
use super::meter::Meter;
use super::program::Program;
use super::reduce::{Keep, reduce};
use crate::matrix::OptionId;
use crate::search::Settings;

const WORK_EACH: u64 = 10_000_000;

pub struct Neighbourhoods {
    rng: Rng,
    /// How many of the cover's options to free. It grows while they are solved in time.
    size: f64,
}

impl Neighbourhoods {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            size: 12.0,
        }
    }

    /// Frees chosen options, each joined to an earlier one by an option that both compete with.
    /// Gives the options that are free: those, and all others of their items.
    fn region(
        &mut self,
        program: &Program,
        is_chosen: &[bool],
        cover: &[OptionId],
        usage: &[f64],
    ) -> Vec<bool> {
        let (mut is_free, mut is_reached) = (
            vec![false; program.option_count()],
            vec![false; program.item_count()],
        );
        let (mut freed, mut frontier, mut tries) = (0, VecDeque::new(), 0);
        let is_doubted = |option: OptionId| {
            (usage[option as usize] - f64::from(is_chosen[option as usize])).abs() > 0.05
        };
        let follows_usage = self.rng.bool();
        while (freed as f64) < self.size.min(0.8 * cover.len() as f64).max(1.0)
            && tries < 100 * self.size as usize
        {
            tries += 1;
            let mut start = || {
                (0..8)
                    .filter_map(|_| self.rng.choice(cover))
                    .copied()
                    .max_by_key(|&option| follows_usage && is_doubted(option))
            };
            let from = frontier
                .pop_front()
                .or_else(&mut start)
                .unwrap_or_else(|| self.rng.u32(program.options()));
            let item = self.rng.choice(program.items_of.ids(from)).copied();
            let rivals = item.map_or(&[][..], |item| program.options_of.ids(item));
            let rival = (0..8)
                .filter_map(|_| self.rng.choice(rivals))
                .copied()
                .max_by_key(|&option| follows_usage && is_doubted(option))
                .unwrap_or(from);
            let holders = self
                .rng
                .choice(program.items_of.ids(rival))
                .map_or(&[][..], |&item| program.options_of.ids(item));
            let holders = Vec::from_iter(
                holders
                    .iter()
                    .copied()
                    .filter(|&option| is_chosen[option as usize]),
            );
            for option in [from].into_iter().chain(self.rng.choice(holders)) {
                if !std::mem::replace(&mut is_free[option as usize], true) {
                    freed += 1;
                    frontier.extend([option; 3]);
                    program
                        .items_of
                        .ids(option)
                        .iter()
                        .for_each(|&item| is_reached[item as usize] = true);
                }
            }
        }
        for item in program.items().filter(|&item| is_reached[item as usize]) {
            program
                .options_of
                .ids(item)
                .iter()
                .for_each(|&option| is_free[option as usize] |= !is_chosen[option as usize]);
        }
        is_free
    }

    /// Gives a cheaper cover if it finds one. `usage` is negative for an option that none holds.
    pub fn run(
        &mut self,
        program: &Program,
        cover: &[OptionId],
        usage: &[f64],
        settings: &Settings,
        meter: &mut Meter,
    ) -> Option<Vec<OptionId>> {
        let mut found: Option<Vec<OptionId>> = None;
        while !meter.is_spent() {
            let cover = found.as_deref().unwrap_or(cover);
            let mut is_chosen = vec![false; program.option_count()];
            cover
                .iter()
                .for_each(|&option| is_chosen[option as usize] = true);
            let (is_free, mut domain) = (
                self.region(program, &is_chosen, cover, usage),
                Domain::new(program),
            );
            let is_settled = |&option: &OptionId| {
                !is_free[option as usize]
                    || !is_chosen[option as usize] && usage[option as usize] < 0.0
            };
            domain
                .decide(
                    program,
                    program
                        .options()
                        .filter(is_settled)
                        .map(|option| (option, is_chosen[option as usize])),
                )
                .ok()?;
            meter.charge(10_000 + 6 * program.size() + 200 * domain.free_count());
            let rest = reduce(
                program,
                domain,
                Keep::One,
                settings.tuning.reductions,
                meter.control,
            )
            .ok()?;
            let mut contest = Contest::new(
                rest.program.clone(),
                Some(program.total_cost(cover) - rest.offset - 1),
                self.rng.u64(..),
            );
            while !contest.is_over()
                && contest.work < WORK_EACH + 10 * program.size() as u64
                && meter.control.check().is_ok()
            {
                contest.round(settings, 1);
            }
            meter.charge(contest.work as usize);
            self.size = (self.size * if contest.is_over() { 1.1 } else { 0.85 })
                .clamp(4.0, cover.len() as f64 + 4.0);
            found = contest.best.map(|better| rest.lift(&better)).or(found);
        }
        found
    }
}
