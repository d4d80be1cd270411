//! The optimiser's switches. None of them changes an optimum, and tests try each both ways.

#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    pub forced_options: bool,
    pub dominated_options: bool,
    pub dominated_items: bool,
    /// Starts again on a smaller program when reduced costs settle many options.
    pub priced_options: bool,
    /// Hands a node to the exact engines when costs no longer tell its covers apart.
    pub faces: bool,
}

impl Default for Reductions {
    fn default() -> Self {
        Self {
            forced_options: true,
            dominated_options: true,
            dominated_items: true,
            priced_options: true,
            faces: true,
        }
    }
}

#[inline]
pub fn knob(name: &'static str, default: f64) -> f64 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?)))
            .collect()
    });
    KNOBS
        .iter()
        .find(|(k, _)| k == name)
        .map_or(default, |k| k.1)
}
