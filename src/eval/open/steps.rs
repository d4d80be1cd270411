//! Sets of whole numbers, as the points at which membership changes.

use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// Whether the numbers below every cut are members.
    pub starts_inside: bool,
    /// Increasing. A cut is the first number on the other side.
    pub cuts: SmallVec<[i64; 2]>,
}

impl Steps {
    pub fn at_least(least: i64) -> Self {
        Self {
            starts_inside: false,
            cuts: SmallVec::from_slice(&[least]),
        }
    }

    /// Adds `first..=last`, which lies at or above the set's greatest member.
    pub fn push(&mut self, first: i64, last: i64) {
        debug_assert!(!self.starts_inside && first <= last);
        match self.cuts.last() {
            Some(&end) if end >= first => _ = self.cuts.pop(),
            _ => self.cuts.push(first),
        }
        self.cuts.push(last + 1);
    }

    pub fn negated_if(mut self, is_wanted: bool) -> Self {
        self.starts_inside ^= is_wanted;
        self
    }

    pub fn contains(&self, number: i128) -> bool {
        let passed = self.cuts.partition_point(|&cut| i128::from(cut) <= number);
        self.starts_inside ^ (passed % 2 == 1)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut cuts =
            SmallVec::<[i64; 2]>::from_iter(self.cuts.iter().chain(&other.cuts).copied());
        cuts.sort_unstable();
        let starts_inside = self.starts_inside && other.starts_inside;
        let mut is_inside = starts_inside;
        cuts.retain(|&mut cut| {
            let next = self.contains(cut.into()) && other.contains(cut.into());
            std::mem::replace(&mut is_inside, next) != next
        });
        Self {
            starts_inside,
            cuts,
        }
    }

    /// The same set as far as `least..=most` goes, with no cut outside that.
    pub fn clipped(&self, least: i128, most: i128) -> Self {
        let matters = |&cut: &i64| least < cut.into() && i128::from(cut) <= most;
        Self {
            starts_inside: self.contains(least),
            cuts: self.cuts.iter().copied().filter(matters).collect(),
        }
    }

    /// The runs of members within `least..=most`, each as its first and last.
    pub fn runs(&self, least: i128, most: i128) -> SmallVec<[(i128, i128); 2]> {
        let clipped = self.clipped(least, most);
        let cuts = clipped.cuts.iter().map(|&cut| i128::from(cut));
        let firsts = [least].into_iter().chain(cuts.clone());
        let lasts = cuts.map(|cut| cut - 1).chain([most]);
        let outside_first = usize::from(!clipped.starts_inside);
        firsts.zip(lasts).skip(outside_first).step_by(2).collect()
    }
}
