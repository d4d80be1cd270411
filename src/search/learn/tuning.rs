//! The numbers that steer the search. None of them changes an answer.

/// Intervals count conflicts.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// What a conflict's bumps are worth one conflict later.
    pub decay: f64,
    /// The shortest run between restarts. Quicker restarts lose on solvable matrices.
    pub restart_unit: u64,
    /// The same once there is a cover to stay near, which makes a restart lose little.
    pub guided_unit: u64,
    /// The length of the first run, and of each that opens with a dive.
    pub short_run: u64,
    /// The share of the work that goes to runs that open with a dive.
    pub diving_percent: u64,
    /// There are dives only if this share of the entries lies in items that take one option.
    pub believable_percent: usize,
    /// Probing starts this late, so that easy problems do not pay for it.
    pub probing_delay: u64,
    /// Symmetry is looked for after this much work for each entry of the matrix.
    pub symmetry_delay_per_entry: u64,
    /// The nth reduction comes this times the square root of n after the one before.
    pub reduce_interval: u64,
    /// The share of the idle clauses that a reduction forgets.
    pub forgotten_percent: usize,
    /// A clause of no more glue is never forgotten.
    pub lasting_glue: u16,
    /// A clause of no more glue outlives two reductions after each use, and any other one.
    pub useful_glue: u16,
    /// Whether a learnt clause names a common cause in place of its victims.
    pub learns_causes: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            decay: 0.97,
            restart_unit: 512,
            guided_unit: 32,
            short_run: 128,
            diving_percent: 50,
            believable_percent: 75,
            probing_delay: 128,
            symmetry_delay_per_entry: 500,
            reduce_interval: 300,
            forgotten_percent: 75,
            lasting_glue: 2,
            useful_glue: 6,
            learns_causes: true,
        }
    }
}

impl Tuning {
    /// Intervals so short that every technique runs on a problem small enough for brute force.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn hurried(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        Self {
            restart_unit: rng.u64(1..4),
            guided_unit: rng.u64(1..4),
            short_run: rng.u64(1..3),
            diving_percent: rng.u64(..90),
            believable_percent: 0,
            probing_delay: rng.u64(..3),
            symmetry_delay_per_entry: 0,
            reduce_interval: rng.u64(1..6),
            forgotten_percent: 100,
            lasting_glue: rng.u16(0..2),
            useful_glue: rng.u16(0..3),
            learns_causes: rng.u8(..4) > 0,
            ..Self::default()
        }
    }

    /// How many reductions a clause outlives after it is used.
    pub(super) fn lives(&self, glue: u16) -> u8 {
        if glue <= self.useful_glue { 2 } else { 1 }
    }
}
