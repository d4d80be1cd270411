//! Groups of options that share no item, and so can be solved apart.

use std::ops::ControlFlow;

use super::Visitor;
use super::exact::Covers;
use super::residual::Residual;
use crate::control::{Control, Stop};
use crate::matrix::{ItemId, Matrix, OptionId};

/// Sets of numbers that can be joined.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    /// The least member of its set.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

/// The options of each part of a residual's matrix, the smallest part first.
pub fn groups(matrix: &Matrix) -> Vec<Vec<OptionId>> {
    let mut sets = Sets::new(matrix.item_count());
    for items in matrix.options().map(|option| matrix.items_of(option)) {
        items.iter().for_each(|&item| sets.join(items[0], item));
    }
    let (mut groups, mut places) = (
        Vec::<Vec<OptionId>>::new(),
        vec![usize::MAX; matrix.item_count()],
    );
    for option in matrix.options() {
        let mut alone = usize::MAX;
        let place = matrix
            .items_of(option)
            .first()
            .map_or(&mut alone, |&item| &mut places[sets.find(item) as usize]);
        if *place == usize::MAX {
            *place = groups.len();
            groups.push(Vec::new());
        }
        groups[*place].push(option);
    }
    groups.sort_by_key(Vec::len);
    groups
}

/// The matrix of one or more whole parts. `options` are in increasing order.
pub fn extract(matrix: &Matrix, options: Vec<OptionId>) -> Residual {
    if options.len() == matrix.option_count() {
        return Residual {
            matrix: matrix.clone(),
            origin: options,
            ..Residual::default()
        };
    }
    let mut items = Vec::from_iter(
        options
            .iter()
            .flat_map(|&option| matrix.items_of(option))
            .copied(),
    );
    items.sort_unstable();
    items.dedup();
    let mut part = Matrix::default();
    items
        .iter()
        .for_each(|&item| _ = part.add_item(matrix.item(item)));
    for &option in &options {
        let entries = matrix
            .entries(option)
            .map(|entry| entry.on(items.partition_point(|&item| item < entry.item) as ItemId));
        part.add_option(entries, matrix.cost(option));
    }
    Residual {
        matrix: part,
        origin: options,
        ..Residual::default()
    }
}

/// A part with more covers than this is not held in memory.
const MOST_HELD: u64 = 1 << 12;

/// The covers of one part, as options of the whole.
struct Digit {
    covers: Covers,
    place: usize,
}

/// Visits the covers of some whole parts. The visitor breaks at the limit, if there is one.
type PartLister<'a> = dyn FnMut(&Residual, Option<u64>, &mut Visitor) -> Result<(), Stop> + 'a;

/// Visits each way to join a cover of every group, lifted. The visitor breaks after `limit`.
pub fn list_product(
    residual: &Residual,
    groups: Vec<Vec<OptionId>>,
    limit: Option<u64>,
    control: &Control,
    visit: &mut Visitor,
    list_part: &mut PartLister,
) -> Result<(), Stop> {
    let (matrix, mut lifted) = (&residual.matrix, Vec::new());
    // Small parts are the digits of an odometer, which turns once for each cover of the rest.
    let (mut digits, mut rest, mut wanted, last) = (
        Vec::new(),
        Vec::new(),
        limit.unwrap_or(u64::MAX),
        groups.len().saturating_sub(1),
    );
    for (at, group) in groups.into_iter().enumerate() {
        if at == last && rest.is_empty() {
            rest = group;
            break;
        }
        let (part, most, mut covers) = (
            extract(matrix, group),
            wanted.min(MOST_HELD),
            Covers::default(),
        );
        list_part(&part, Some(most), &mut |cover| {
            covers.push(cover.iter().map(|&option| part.origin[option as usize]));
            if covers.len() as u64 == most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        match covers.len() as u64 {
            0 => return Ok(()),
            MOST_HELD if wanted > MOST_HELD => rest.extend(part.origin),
            count => {
                wanted = limit.map_or(wanted, |_| wanted.div_ceil(count));
                digits.push(Digit { covers, place: 0 });
            }
        }
    }
    rest.sort_unstable();
    let (rest, mut whole, mut stopped, mut turns) =
        (extract(matrix, rest), Vec::new(), Ok(()), 0u64);
    list_part(&rest, limit.map(|_| wanted), &mut |cover| {
        loop {
            whole.clear();
            whole.extend(cover.iter().map(|&option| rest.origin[option as usize]));
            whole.extend(
                digits
                    .iter()
                    .flat_map(|digit| digit.covers.get(digit.place)),
            );
            residual.lift_into(&whole, &mut lifted);
            visit(&lifted)?;
            turns += 1;
            if turns.is_multiple_of(64) {
                control.progress().solutions = turns as f64;
                stopped = control.check();
                stopped.map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
            }
            let rolls_over = |digit: &mut Digit| {
                digit.place = (digit.place + 1) % digit.covers.len();
                digit.place == 0
            };
            if digits.iter_mut().all(rolls_over) {
                return ControlFlow::Continue(());
            }
        }
    })?;
    stopped
}
