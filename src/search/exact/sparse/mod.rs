//! The general engine: a flag for each option, a margin for each item, and a trail to undo by.
//! A node costs only what it changes, which suits large sparse matrices.

mod margins;
mod remainder;

use margins::Margins;
pub use margins::{CLOSED, TIGHT};

use super::tree::{Decision, Work};
use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId, Tag};

/// What all threads share. Every option of the matrix fits under its ceilings.
pub struct Tables<'a> {
    pub matrix: &'a Matrix,
    pub columns: Lists,
    /// The matrix without its secondary entries.
    primary: Matrix,
    heaviest: Vec<u64>,
}

impl<'a> Tables<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        let mut primary = Matrix::default();
        let mut heaviest = vec![1; matrix.item_count()];
        for option in matrix.options() {
            let entries = matrix.entries(option);
            let entries = entries.filter(|entry| matrix.item(entry.item).is_primary());
            let entries = entries.inspect(|entry| {
                let most = &mut heaviest[entry.item as usize];
                *most = entry.weight().max(*most);
            });
            primary.add_option(entries, 1);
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
}

impl<'a> State<'a> {
    pub fn new(tables: &'a Tables<'a>) -> Self {
        let (matrix, primary) = (tables.matrix, &tables.primary);
        let items = matrix.items().iter();
        let mut margins: Vec<u64> = items.map(|&item| base_margin(item, 0)).collect();
        for entry in primary.options().flat_map(|option| primary.entries(option)) {
            margins[entry.item as usize] += entry.weight();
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
        let (old, new) = (base_margin(item, before), base_margin(item, used));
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
        let (live, killed, mut count) =
            (&mut self.live[..], &mut self.killed[..], self.killed_count);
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
fn each_weight(rows: &Matrix, options: &[OptionId], mut visit: impl FnMut(ItemId, u64)) -> Work {
    let mut visited = 0;
    for &option in options {
        let items = rows.items_of(option);
        visited += items.len() as Work;
        if rows.is_plain() {
            items.iter().for_each(|&item| visit(item, 1));
        } else {
            (rows.entries(option)).for_each(|entry| visit(entry.item, entry.weight()));
        }
    }
    visited
}
