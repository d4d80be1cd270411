//! Splits a block's options into groups of exclusive ones, and puts those in a line.
//!
//! A diagram is narrow if few rows are open at any place in the line. So each group should lie
//! among those that it shares short rows with, whatever the order in which they were declared.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::partition::Part;
use crate::control::Budget;
use crate::matrix::{ItemId, Lists, OptionId};
use crate::search::linear::LinearForm;

/// A row over more groups than this says little about their order.
const LONGEST_TIE: usize = 10;
/// Free smoothing undoes folds in the line. Smoothing between ranks then tidies neighbours.
const FREE_SMOOTHINGS: usize = 60;
const RANKED_SMOOTHINGS: usize = 6;
const WORK_PER_ENTRY: usize = 40;
const WORK_PER_SMOOTHED_ENTRY: usize = 3;

/// The largest sets of options that one row makes exclusive. Rows that need one of them go first.
pub fn exclusive_groups(form: &LinearForm, part: &Part, is_grouped: &mut [bool]) -> Lists {
    let merit = |row: ItemId, size: usize| (form.demand(row).min == 1 && size > 2, size);
    let rows = part.rows.iter().filter(|&&row| form.demand(row).max == 1);
    let entry = |&row: &ItemId| (merit(row, form.options_of.ids(row).len()), Reverse(row));
    let mut queue = BinaryHeap::from_iter(rows.map(entry));
    let mut groups = Lists::default();
    while let Some(((_, size), Reverse(row))) = queue.pop() {
        let options = form.options_of.ids(row).iter().copied();
        let left = Vec::from_iter(options.filter(|&option| !is_grouped[option as usize]));
        if left.len() == size {
            left.iter().for_each(|&it| is_grouped[it as usize] = true);
            groups.push(left);
        } else if left.len() > 1 {
            queue.push((merit(row, left.len()), Reverse(row)));
        }
    }
    let lone = part.options.iter().filter(|&&it| !is_grouped[it as usize]);
    lone.for_each(|&option| groups.push([option]));
    groups
}

/// The groups, in a good order for a diagram of these rows.
pub fn in_line<'a>(
    form: &LinearForm,
    rows: &[ItemId],
    groups: &'a Lists,
    budget: &mut Budget,
) -> Vec<&'a [OptionId]> {
    let mut groups = Vec::from_iter(groups.iter());
    groups.sort_unstable();
    let mut group_of = FxHashMap::default();
    for (group, options) in (0..).zip(&groups) {
        group_of.extend(options.iter().map(|&option| (option, group)));
    }
    let mut ties = Lists::default();
    for &row in rows {
        let options = form.options_of.ids(row);
        let mut tied: Vec<u32> = options.iter().map(|option| group_of[option]).collect();
        tied.sort_unstable();
        tied.dedup();
        if (2..=LONGEST_TIE).contains(&tied.len()) {
            ties.push(tied);
        }
        budget.charge(WORK_PER_ENTRY * options.len());
    }
    let ties_of = ties.transposed(groups.len());
    let mut is_placed = vec![false; groups.len()];
    let mut line = Vec::new();
    let mut places = vec![0.0; groups.len()];
    let mut is_met = is_placed.clone();
    for first in 0..groups.len() as u32 {
        if let Some(&end) = breadth_first(&ties, &ties_of, first, &mut is_met).last() {
            let mut piece = breadth_first(&ties, &ties_of, end, &mut is_placed);
            piece.reverse();
            smooth(&ties, &ties_of, &mut piece, &mut places);
            line.extend(piece.into_iter().map(|group| groups[group as usize]));
        }
    }
    budget.charge(WORK_PER_SMOOTHED_ENTRY * FREE_SMOOTHINGS * ties.entry_count());
    line
}

/// The groups not yet met that ties lead to from `first`, nearest first.
fn breadth_first(ties: &Lists, ties_of: &Lists, first: u32, is_met: &mut [bool]) -> Vec<u32> {
    let mut meet = |group: &u32| !std::mem::replace(&mut is_met[*group as usize], true);
    let mut queue = Vec::from_iter(Some(first).filter(&mut meet));
    let mut done = 0;
    while let Some(&group) = queue.get(done) {
        let tied = ties_of.ids(group).iter().flat_map(|&tie| ties.ids(tie));
        queue.extend(tied.copied().filter(&mut meet));
        done += 1;
    }
    queue
}

/// Moves each group towards the centres of its ties, again and again. That is the power method
/// for the Fiedler vector, which lays a chain out straight.
fn smooth(ties: &Lists, ties_of: &Lists, piece: &mut [u32], places: &mut [f64]) {
    let own = piece.iter().flat_map(|&group| ties_of.ids(group));
    let mut own = Vec::from_iter(own.copied());
    own.sort_unstable();
    own.dedup();
    if own.len() < 2 {
        return;
    }
    let pull = |tie: u32| (ties.ids(tie).len() as f64).powi(2).recip();
    let pull_on = |&group: &u32| ties_of.ids(group).iter().map(|&tie| pull(tie)).sum();
    let members = piece.to_vec();
    let pulls: Vec<f64> = members.iter().map(pull_on).collect();
    let mut sums = vec![0.0; places.len()];
    for smoothings in [FREE_SMOOTHINGS].into_iter().chain([1; RANKED_SMOOTHINGS]) {
        for (rank, &group) in piece.iter().enumerate() {
            places[group as usize] = rank as f64;
        }
        for _ in 0..smoothings.min(members.len()) {
            for &tie in &own {
                let centre = ties.dot(tie, places) / ties.ids(tie).len() as f64;
                ties.spread(tie, pull(tie) * centre, &mut sums);
            }
            for (&group, pull) in members.iter().zip(&pulls) {
                places[group as usize] = std::mem::take(&mut sums[group as usize]) / pull;
            }
        }
        piece.sort_by(|&a, &b| places[a as usize].total_cmp(&places[b as usize]));
    }
}
