//! The general engine: a flag for each option, a margin for each item, and a trail to undo by.
//!
//! An item's margin is the weight that its live options offer, less the weight that it still lacks.
//! At zero every one of them is forced, and below zero the node is dead. A node costs only what it
//! changes, which suits large sparse matrices.

mod margins;
mod remainder;

use margins::Margins;
pub use margins::{CLOSED, TIGHT};

use super::tree::Decision;
use crate::control::Work;
use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId, Tag};

/// Passing fewer dead options again is cheaper than remembering them.
const WORTH_REMEMBERING: usize = 16;

/// What all threads share. Every option of the matrix fits under its ceilings.
pub struct Tables<'a> {
    pub matrix: &'a Matrix,
    pub columns: Lists,
    /// Each option's primary entries.
    primary: Lists,
    heaviest: Vec<u64>,
}

impl<'a> Tables<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        let mut primary = Lists::with_capacity(matrix.option_count(), matrix.entry_count());
        let mut heaviest = vec![1; matrix.item_count()];
        for option in matrix.options() {
            for entry in matrix
                .entries(option)
                .filter(|it| matrix.item(it.item).is_primary())
            {
                let most = &mut heaviest[entry.item as usize];
                *most = entry.weight().max(*most);
                primary.add(entry.item, entry.tag);
            }
            primary.close();
        }
        Self {
            matrix,
            columns: matrix.columns(),
            primary,
            heaviest,
        }
    }
}

/// The part of an item's margin that does not come from its live options.
fn base_margin(item: Item, used: u64) -> u64 {
    match item {
        Item::Primary { min, .. } if used < min => TIGHT - (min - used),
        _ => CLOSED,
    }
}

#[derive(Clone, Copy)]
struct Mark {
    killed: u32,
    advances: u32,
    tight: usize,
}

#[derive(Clone)]
pub struct State<'a> {
    pub tables: &'a Tables<'a>,
    pub work: Work,
    live: Vec<bool>,
    /// The weight taken on a primary item, or how many taken options use a secondary one.
    used: Vec<u64>,
    margins: Margins,
    open_items: usize,
    decisions: Vec<Decision>,
    /// Beside `decisions`: how things stood before each.
    marks: Vec<Mark>,
    taken: Vec<OptionId>,
    /// The first `killed_count` are the options that are not live, oldest first.
    killed: Vec<OptionId>,
    killed_count: usize,
    /// Items whose margin fell to `TIGHT` or below, oldest first.
    tight: Vec<ItemId>,
    /// In each column, no option before this place is live.
    fronts: Vec<u32>,
    /// Each item whose front has moved, with where it was, oldest first.
    advances: Vec<(ItemId, u32)>,
}

impl<'a> State<'a> {
    pub fn new(tables: &'a Tables<'a>) -> Self {
        let matrix = tables.matrix;
        let primary = &tables.primary;
        let items = matrix.items().iter();
        let mut margins: Vec<u64> = items.map(|&item| base_margin(item, 0)).collect();
        for (item, tag) in matrix.options().flat_map(|option| primary.tagged(option)) {
            margins[item as usize] += tag.weight();
        }
        let tight = (0..).zip(&margins).filter(|&(_, &margin)| margin <= TIGHT);
        Self {
            tables,
            work: 0,
            live: vec![true; matrix.option_count()],
            used: vec![0; matrix.item_count()],
            open_items: margins.iter().filter(|&&margin| margin < CLOSED).count(),
            tight: tight.map(|(item, _)| item).collect(),
            margins: Margins::new(margins),
            decisions: Vec::new(),
            marks: Vec::new(),
            taken: Vec::new(),
            killed: vec![0; matrix.option_count() + 1],
            killed_count: 0,
            fronts: vec![0; matrix.item_count()],
            advances: Vec::new(),
        }
    }

    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    pub fn depth(&self) -> usize {
        self.decisions.len()
    }

    pub fn taken(&self) -> &[OptionId] {
        &self.taken
    }

    pub fn is_live(&self, option: OptionId) -> bool {
        self.live[option as usize]
    }

    pub fn live_count(&self) -> usize {
        self.live.len() - self.killed_count
    }

    pub fn open_items(&self) -> usize {
        self.open_items
    }

    pub fn margin(&self, item: ItemId) -> u64 {
        self.margins.get(item)
    }

    pub fn margins(&self) -> &[u64] {
        self.margins.values()
    }

    pub fn live_options(&self, item: ItemId) -> impl Iterator<Item = OptionId> + Clone {
        let options = self.tables.columns.ids(item).iter().copied();
        options.filter(|&option| self.is_live(option))
    }

    /// The first live option of an item that has one. Finding each in turn takes one pass in all.
    pub fn first_live(&mut self, item: ItemId) -> OptionId {
        let front = self.fronts[item as usize];
        let rest = &self.tables.columns.ids(item)[front as usize..];
        let dead = rest
            .iter()
            .take_while(|&&option| !self.is_live(option))
            .count();
        if dead > WORTH_REMEMBERING {
            self.advances.push((item, front));
            self.fronts[item as usize] += dead as u32;
        }
        rest[dead]
    }

    pub fn first_live_from(&self, start: OptionId) -> Option<OptionId> {
        let rest = &self.live[start as usize..];
        let offset = (self.live_count() > 0).then(|| rest.iter().position(|&live| live))??;
        Some(start + offset as OptionId)
    }

    /// The item to branch on, once `propagate` has succeeded.
    pub fn branch_item(&mut self) -> Option<ItemId> {
        (self.open_items > 0).then(|| self.margins.least(&mut self.work))?
    }

    fn record(&mut self, decision: Decision) {
        self.decisions.push(decision);
        self.marks.push(Mark {
            killed: self.killed_count as u32,
            advances: self.advances.len() as u32,
            tight: self.tight.len(),
        });
    }

    /// Whether the decision could be made.
    pub fn decide(&mut self, decision: Decision) -> bool {
        match decision {
            Decision::Take(option) if !self.is_live(option) => return false,
            Decision::Take(option) => self.take(option),
            Decision::Leave(option) => self.leave(option),
        }
        true
    }

    pub fn leave(&mut self, option: OptionId) {
        self.record(Decision::Leave(option));
        let first = self.killed_count;
        self.kill_if(option, true);
        self.withdraw_from(first);
    }

    /// Takes a live option.
    pub fn take(&mut self, option: OptionId) {
        debug_assert!(self.is_live(option));
        self.record(Decision::Take(option));
        self.taken.push(option);
        let first = self.killed_count;
        self.kill_if(option, true);
        let Tables {
            matrix,
            columns,
            heaviest,
            ..
        } = self.tables;
        for entry in matrix.entries(option) {
            let before = self.used[entry.item as usize];
            match matrix.item(entry.item) {
                Item::Primary { max, .. } => {
                    self.set_used(entry.item, before + entry.weight());
                    match max - before - entry.weight() {
                        0 => self.kill_column(entry.item),
                        room if room < heaviest[entry.item as usize] => {
                            self.kill_uses(columns.tagged(entry.item), |use_| use_.weight() > room);
                        }
                        _ => {}
                    }
                }
                Item::Secondary => {
                    self.used[entry.item as usize] += 1;
                    match entry.colour() {
                        0 => self.kill_column(entry.item),
                        _ if before > 0 => {}
                        _ => self.kill_uses(columns.tagged(entry.item), |use_| use_ != entry.tag),
                    }
                }
            }
        }
        self.withdraw_from(first);
    }

    #[inline]
    fn set_used(&mut self, id: ItemId, used: u64) {
        let item = self.tables.matrix.item(id);
        let before = std::mem::replace(&mut self.used[id as usize], used);
        let old = base_margin(item, before);
        let new = base_margin(item, used);
        self.margins.add(id, new.wrapping_sub(old));
        self.open_items = self.open_items + usize::from(new < CLOSED) - usize::from(old < CLOSED);
    }

    /// Has no branch, since whether an option is live cannot be predicted.
    #[inline]
    fn kill_if(&mut self, option: OptionId, doomed: bool) {
        let live = &mut self.live[option as usize];
        self.killed[self.killed_count] = option;
        self.killed_count += usize::from(*live & doomed);
        *live &= !doomed;
    }

    #[inline]
    fn kill_column(&mut self, item: ItemId) {
        let options = self.tables.columns.ids(item);
        self.work += options.len() as Work;
        let live = &mut self.live[..];
        let killed = &mut self.killed[..];
        let mut count = self.killed_count;
        for &option in options {
            killed[count] = option;
            count += usize::from(std::mem::take(&mut live[option as usize]));
        }
        self.killed_count = count;
    }

    fn kill_uses(
        &mut self,
        uses: impl ExactSizeIterator<Item = (OptionId, Tag)>,
        is_doomed: impl Fn(Tag) -> bool,
    ) {
        self.work += 2 * uses.len() as Work;
        for (option, entry) in uses {
            self.kill_if(option, is_doomed(entry));
        }
    }

    /// Takes the newly killed options off their items' margins.
    fn withdraw_from(&mut self, first: usize) {
        let Self { margins, tight, .. } = self;
        let killed = &self.killed[first..self.killed_count];
        let visited = each_weight(&self.tables.primary, killed, |item, weight| {
            if margins.add(item, weight.wrapping_neg()) <= TIGHT {
                tight.push(item);
            }
        });
        self.work += 40 + 6 * visited;
    }

    /// Undoes decisions until `depth` are left.
    pub fn undo_to(&mut self, depth: usize) {
        let Some(&mark) = self.marks.get(depth) else {
            return;
        };
        let matrix = self.tables.matrix;
        self.marks.truncate(depth);
        while self.decisions.len() > depth {
            if let Some(Decision::Take(option)) = self.decisions.pop() {
                self.taken.pop();
                for entry in matrix.entries(option) {
                    let used = self.used[entry.item as usize];
                    match matrix.item(entry.item) {
                        Item::Secondary => self.used[entry.item as usize] = used - 1,
                        Item::Primary { .. } => self.set_used(entry.item, used - entry.weight()),
                    }
                }
            }
        }
        let revived = &self.killed[mark.killed as usize..self.killed_count];
        for &option in revived {
            self.live[option as usize] = true;
        }
        each_weight(&self.tables.primary, revived, |item, weight| {
            self.margins.add(item, weight);
        });
        self.killed_count = mark.killed as usize;
        self.tight.truncate(mark.tight);
        for (item, front) in self.advances.drain(mark.advances as usize..).rev() {
            self.fronts[item as usize] = front;
        }
    }

    /// Takes every forced option, given that none was forced after `settled` decisions (0 promises
    /// nothing). Fails with an item that can no longer be met.
    pub fn propagate(&mut self, settled: usize) -> Result<(), ItemId> {
        let mut next = match self.marks.get(settled) {
            _ if settled == 0 => 0,
            Some(mark) => mark.tight,
            None => return Ok(()),
        };
        while let Some(&item) = self.tight.get(next) {
            next += 1;
            let mut options = self.tables.columns.ids(item).iter();
            while self.margin(item) == TIGHT
                && let Some(&option) = options.find(|&&option| self.is_live(option))
            {
                self.take(option);
            }
            if self.margin(item) < TIGHT {
                return Err(item);
            }
        }
        Ok(())
    }
}

/// Visits the options' entries, and returns how many there were.
#[inline(always)]
fn each_weight(rows: &Lists, options: &[OptionId], mut visit: impl FnMut(ItemId, u64)) -> Work {
    let mut visited = 0;
    for &option in options {
        let items = rows.ids(option);
        visited += items.len() as Work;
        if rows.is_plain() {
            items.iter().for_each(|&item| visit(item, 1));
        } else {
            rows.tagged(option)
                .for_each(|(item, tag)| visit(item, tag.weight()));
        }
    }
    visited
}
