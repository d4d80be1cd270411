//! How large a run's inputs may grow.

use super::Diagnostic;

/// Spans and matrix ids are 32 bits wide, so no scale lifts a size above this.
const CEILING: usize = u32::MAX as usize - 1;

/// The limits that are about size. At their defaults a refusal fits within 4 GiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes in a spec or an imported file.
    pub source_bytes: usize,
    /// Bytes in a data file, a plain matrix, a record of a batch, or an unpacked workbook.
    pub data_bytes: usize,
    /// Values in one data file, counting an alias each time it is used.
    pub data_values: usize,
    /// Elements of one list, map or grid.
    pub list_len: usize,
    /// Steps of evaluation in one compile.
    pub steps: u64,
    /// Memory taken by one compile.
    pub compile_bytes: usize,
    pub items: usize,
    pub options: usize,
    /// Uses of an item by an option, in the whole matrix.
    pub entries: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            source_bytes: 32 << 20,
            data_bytes: 512 << 20,
            data_values: 30_000_000,
            list_len: 20_000_000,
            steps: 600_000_000,
            compile_bytes: 2560 << 20,
            items: 20_000_000,
            options: 20_000_000,
            entries: 200_000_000,
        }
    }
}

impl Limits {
    /// The defaults times a positive factor, as `--limit-scale` asks.
    pub fn scaled(factor: f64) -> Self {
        let usual = Self::default();
        let scale = |limit: usize| ((limit as f64 * factor) as usize).min(CEILING);
        Self {
            source_bytes: scale(usual.source_bytes),
            data_bytes: scale(usual.data_bytes),
            data_values: scale(usual.data_values),
            list_len: scale(usual.list_len),
            steps: (usual.steps as f64 * factor) as u64,
            compile_bytes: (usual.compile_bytes as f64 * factor.max(1.0)) as usize,
            items: scale(usual.items),
            options: scale(usual.options),
            entries: scale(usual.entries),
        }
    }

    /// The refusal "`subject` has more than `limit` `units`". The caller adds the place.
    pub fn exceeded(subject: &str, limit: usize, units: &str) -> Diagnostic {
        let message = format!("{subject} has more than {} {units}", grouped(limit as u64));
        Diagnostic::error("too-large", message)
            .help("if that size is meant, raise the limits, as with `--limit-scale 10`")
    }
}

/// A count with its thousands set apart, for a message.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// Such as "1 option" or "1,024 options".
pub fn plural(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_keeps_sizes_within_32_bits() {
        assert_eq!(Limits::scaled(1.0), Limits::default());
        assert_eq!(Limits::scaled(2.5).options, 50_000_000);
        assert_eq!(Limits::scaled(1e9).entries, CEILING);
    }

    #[test]
    fn a_refusal_names_the_limit() {
        let refusal = Limits::exceeded("the matrix", 20_000_050, "options");
        assert_eq!(
            refusal.message,
            "the matrix has more than 20,000,050 options"
        );
    }
}
