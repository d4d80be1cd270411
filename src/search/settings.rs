//! How a search runs. Nothing here changes which covers are solutions.

use std::sync::Arc;

use super::learn;
use crate::control::{Control, Work};
use crate::matrix::Literal;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Chosen from the matrix.
    #[default]
    Auto,
    /// Dancing links.
    Dlx,
    /// Search that learns from its conflicts.
    Learn,
}

/// The widest vector instructions to use, where the processor has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cpu {
    /// Only what every processor of its kind has.
    Portable,
    /// AVX2.
    Avx2,
    /// AVX-512.
    #[default]
    Avx512,
}

/// Switches for each technique, so that tests can try them one by one.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Uses every technique at once and in tiny steps, whether or not it pays.
    pub eager: bool,
    pub lanes: bool,
    pub bits: bool,
    pub presolve: bool,
    pub components: bool,
    pub frontier: bool,
    /// Search in a fixed order of the items.
    pub ordered: bool,
    pub symmetry: bool,
    pub restarts: bool,
    pub learning: bool,
    pub flow: bool,
    pub blocks: bool,
    pub local_search: bool,
    pub learner: learn::Tuning,
    /// The ways to find a good cover that prove nothing.
    pub heuristics: bool,
    pub forced_options: bool,
    pub dominated_options: bool,
    pub dominated_items: bool,
    /// Starts again on a smaller form when reduced costs settle many options.
    pub priced_options: bool,
    /// Hands a node to the engines for all covers when costs no longer tell its covers apart.
    pub faces: bool,
    /// Counts classes of solutions by Burnside's lemma too.
    pub burnside: bool,
    /// Names a class by its least solution, where the group is small.
    pub least_images: bool,
    /// Makes identical pieces one, and identical options, before their classes are looked for.
    pub merged_pieces: bool,
}

impl Tuning {
    /// Asks `is_on` about each technique in turn.
    pub fn new(eager: bool, mut is_on: impl FnMut() -> bool) -> Self {
        Self {
            eager,
            lanes: is_on(),
            bits: is_on(),
            presolve: is_on(),
            components: is_on(),
            frontier: is_on(),
            symmetry: is_on(),
            restarts: is_on(),
            learning: is_on(),
            flow: is_on(),
            blocks: is_on(),
            learner: learn::Tuning::default(),
            heuristics: is_on(),
            forced_options: is_on(),
            dominated_options: is_on(),
            dominated_items: is_on(),
            priced_options: is_on(),
            faces: is_on(),
            local_search: is_on(),
            burnside: is_on(),
            least_images: is_on(),
            merged_pieces: is_on(),
            ordered: is_on(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub tuning: Tuning,
    pub engine: Engine,
    pub cpu: Cpu,
    pub threads: usize,
    pub seed: u64,
    /// The most bytes that caches may take.
    pub cache_bytes: usize,
    /// A tree search times out after this much work. Unlike a deadline, that repeats exactly.
    pub patience: Work,
    /// An earlier answer to search from. It need not be a cover, or name every option.
    pub start: Arc<[Literal]>,
    pub control: Control,
}

impl Settings {
    /// For a side search, whose progress is not the run's.
    pub fn unwatched(&self) -> Self {
        Self {
            control: self.control.unwatched(),
            ..self.clone()
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tuning: Tuning::new(false, || true),
            engine: Engine::default(),
            cpu: Cpu::default(),
            threads: 1,
            seed: 0,
            cache_bytes: 2 << 30,
            patience: Work::MAX,
            start: Arc::default(),
            control: Control::default(),
        }
    }
}
