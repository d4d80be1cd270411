//! How a search runs. Nothing here changes which covers are solutions.

use super::optimise::Reductions;
use crate::control::Control;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Chosen from the matrix.
    #[default]
    Auto,
    /// Dancing links.
    Dlx,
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
    pub parts: bool,
    pub frontier: bool,
    pub symmetry: bool,
    pub hunter: bool,
    /// The ways to find a good cover that prove nothing.
    pub heuristics: bool,
    pub reductions: Reductions,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            eager: false,
            lanes: true,
            bits: true,
            presolve: true,
            parts: true,
            frontier: true,
            symmetry: true,
            hunter: true,
            heuristics: true,
            reductions: Reductions::default(),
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
            tuning: Tuning::default(),
            engine: Engine::default(),
            cpu: Cpu::default(),
            threads: 1,
            seed: 0,
            cache_bytes: 2 << 30,
            control: Control::default(),
        }
    }
}
