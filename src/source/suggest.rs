//! Did-you-mean.

/// Longer texts are data rather than names, and comparing them takes quadratic time.
const LONGEST_NAME: usize = 200;

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn closest<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let length = typed.chars().count();
    if length > LONGEST_NAME {
        return None;
    }
    let allowed = if length < 2 { 0 } else { (length / 3).max(1) };
    let folded = typed.to_lowercase();
    candidates
        .into_iter()
        .filter(|name| name.as_ref() != typed)
        .filter(|name| name.as_ref().chars().count().abs_diff(length) <= allowed)
        .map(|name| {
            (
                strsim::osa_distance(&folded, &name.as_ref().to_lowercase()),
                name,
            )
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn suggests_only_what_is_close() {
        assert_eq!(closest("digts", ["days", "digits"]), Some("digits"));
        assert_eq!(closest("MON", ["tue", "mon"]), Some("mon"));
        assert_eq!(closest("queen", ["rook"]), None);
        assert_eq!(closest("x", ["y"]), None);
    }
}
