//! The optimiser's switches. None of them changes an optimum, and tests try each both ways.

#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    pub forced_options: bool,
    pub dominated_options: bool,
    pub dominated_items: bool,
    pub independent_parts: bool,
    /// Starts again on a smaller program when reduced costs settle many options.
    pub priced_options: bool,
}

/// The ways to find and to prove a best cover. One of `priced_tree` and `linear_tree` must be on.
#[derive(Clone, Copy, Debug)]
pub struct Methods {
    pub heuristics: bool,
    pub neighbourhoods: bool,
    pub enumeration: bool,
    pub bit_tree: bool,
    pub priced_tree: bool,
    pub linear_tree: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub reductions: Reductions,
    pub methods: Methods,
    /// The least work that a lane of a tree is given in a round, in ticks.
    pub slice: u64,
    /// The most optimal covers of one part that are held in memory.
    pub held_covers: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            reductions: Reductions {
                forced_options: true,
                dominated_options: true,
                dominated_items: true,
                independent_parts: true,
                priced_options: true,
            },
            methods: Methods {
                heuristics: knob("HEUR", 1.0) > 0.0,
                neighbourhoods: knob("LNS", 1.0) > 0.0,
                enumeration: knob("ENUM", 1.0) > 0.0,
                bit_tree: knob("BIT", 1.0) > 0.0,
                priced_tree: knob("PRICED", 1.0) > 0.0,
                linear_tree: knob("LINEAR", 1.0) > 0.0,
            },
            slice: 4_000_000,
            held_covers: 1024,
        }
    }
}

#[inline]
pub fn knob(name: &'static str, default: f64) -> f64 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?))).collect()
    });
    KNOBS.iter().find(|(k, _)| k == name).map_or(default, |k| k.1)
}
