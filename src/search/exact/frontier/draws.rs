//! Draws covers uniformly from a sweep that keeps all its states.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::plan::{Key, MOST_WORDS, Plan};
use crate::control::{Control, Stop};
use crate::matrix::{Matrix, OptionId};

/// For each step, the number of ways to finish from each state there.
pub struct Urn {
    plan: Plan,
    layers: Vec<FxHashMap<Key<MOST_WORDS>, BigUint>>,
}

impl Urn {
    /// `None` if there are too many states.
    pub fn new(
        matrix: &Matrix,
        most_states: usize,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let Some(plan) = Plan::new(matrix) else {
            return Ok(None);
        };
        let (mut layers, mut states) = (vec![FxHashMap::default(); plan.len() + 1], 0);
        layers[0].insert([0; MOST_WORDS], BigUint::ZERO);
        for at in 0..plan.len() {
            control.check()?;
            let (past, future) = layers.split_at_mut(at + 1);
            for &key in past[at].keys() {
                plan.successors(at, key, |next, key, _| {
                    states +=
                        usize::from(future[next - at - 1].insert(key, BigUint::ZERO).is_none())
                });
                if states > most_states {
                    return Ok(None);
                }
            }
        }
        layers[plan.len()]
            .values_mut()
            .for_each(|ways| *ways += 1u8);
        for at in (0..plan.len()).rev() {
            control.check()?;
            let (past, future) = layers.split_at_mut(at + 1);
            for (&key, ways) in &mut past[at] {
                plan.successors(at, key, |next, key, _| {
                    *ways += &future[next - at - 1][&key]
                });
            }
        }
        Ok(Some(Self { plan, layers }))
    }

    pub fn count(&self) -> &BigUint {
        &self.layers[0][&[0; MOST_WORDS]]
    }

    /// The cover at a position below `count`.
    pub fn cover(&self, mut position: BigUint) -> Vec<OptionId> {
        let (mut state, mut cover) = ((0, [0; MOST_WORDS]), Vec::new());
        while state.0 < self.plan.len() {
            let mut is_chosen = false;
            self.plan.successors(state.0, state.1, |next, key, option| {
                match &self.layers[next][&key] {
                    _ if is_chosen => {}
                    ways if position >= *ways => position -= ways,
                    _ => {
                        (state, is_chosen) = ((next, key), true);
                        cover.extend(option);
                    }
                }
            });
        }
        cover
    }
}
