//! How a search runs. Nothing here changes which covers are solutions.

use crate::control::Control;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Chosen from the matrix.
    #[default]
    Auto,
    /// Dancing links.
    Dlx,
}

/// The widest vector instructions to use, where the processor has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cpu {
    Portable,
    Avx2,
    #[default]
    Avx512,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub engine: Engine,
    pub cpu: Cpu,
    pub threads: usize,
    pub seed: u64,
    /// The most bytes that caches may take.
    pub cache_bytes: usize,
    pub control: Control,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            cpu: Cpu::default(),
            threads: 1,
            seed: 0,
            cache_bytes: 2 << 30,
            control: Control::default(),
        }
    }
}
