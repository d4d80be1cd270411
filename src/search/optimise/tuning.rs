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
