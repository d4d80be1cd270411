//! The doubly linked matrix. Every change is undone in reverse order, as Knuth's links require.

use crate::matrix::{Entry, Item, ItemId, Matrix, OptionId};

/// A place in a circular list. An unlinked node keeps its neighbours, which is the way back.
#[derive(Clone, Copy)]
struct Link {
    previous: u32,
    next: u32,
}

/// Circular, doubly linked lists.
struct Rings(Vec<Link>);

impl Rings {
    fn add_head(&mut self) -> u32 {
        let node = self.0.len() as u32;
        self.0.push(Link {
            previous: node,
            next: node,
        });
        node
    }

    fn append(&mut self, head: u32, node: u32) {
        self.0[node as usize] = Link {
            previous: self.0[head as usize].previous,
            next: head,
        };
        self.relink(node);
    }

    fn unlink(&mut self, node: u32) {
        let Link { previous, next } = self.0[node as usize];
        self.0[previous as usize].next = next;
        self.0[next as usize].previous = previous;
    }

    fn relink(&mut self, node: u32) {
        let Link { previous, next } = self.0[node as usize];
        self.0[previous as usize].next = node;
        self.0[next as usize].previous = node;
    }

    fn next(&self, node: u32) -> u32 {
        self.0[node as usize].next
    }

    fn members(&self, head: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.next(head)), |&node| Some(self.next(node)))
            .take_while(move |&node| node != head)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub min: u64,
    /// The weight of the chosen options.
    pub total: u64,
    /// The weight and the number of the options still in the column.
    pub supply: u64,
    pub length: u32,
    heaviest: u64,
}

impl Tally {
    fn is_starved(&self) -> bool {
        self.total + self.supply < self.min
    }

    /// About how many options can be the first one chosen.
    pub fn ways(&self) -> u64 {
        let needed = (self.min - self.total).div_ceil(self.heaviest);
        (u64::from(self.length) + 1).saturating_sub(needed)
    }
}

enum Change {
    Hidden(OptionId),
    Chosen(OptionId),
}

pub struct Links<'a> {
    matrix: &'a Matrix,
    /// One head for each item, then the nodes of each option.
    columns: Rings,
    nodes: Vec<(OptionId, Entry)>,
    first_nodes: Vec<u32>,
    /// The items that are still short; the head comes last.
    open_items: Rings,
    /// The options that are not hidden; the head comes last.
    live_options: Rings,
    tallies: Vec<Tally>,
    starved: usize,
    trail: Vec<Change>,
    pub chosen: Vec<OptionId>,
}

fn ring_of(members: impl Iterator<Item = u32>, size: usize) -> Rings {
    let mut list = Rings(Vec::new());
    for _ in 0..=size {
        list.add_head();
    }
    members.for_each(|member| list.append(size as u32, member));
    list
}

impl<'a> Links<'a> {
    /// The matrix is a `Reduction`'s.
    pub fn new(matrix: &'a Matrix) -> Self {
        let mut columns = Rings(Vec::new());
        let mut tallies = vec![Tally::default(); matrix.item_count()];
        for (tally, item) in tallies.iter_mut().zip(matrix.items()) {
            columns.add_head();
            if let Item::Primary { min, .. } = item {
                tally.min = *min;
            }
        }
        let mut nodes = vec![(0, Entry::plain(0)); matrix.item_count()];
        let mut first_nodes = Vec::new();
        for option in matrix.options() {
            first_nodes.push(nodes.len() as u32);
            for entry in matrix.entries(option) {
                let node = columns.add_head();
                columns.append(entry.item, node);
                nodes.push((option, entry));
                let tally = &mut tallies[entry.item as usize];
                tally.supply += entry.weight();
                tally.length += 1;
                tally.heaviest = tally.heaviest.max(entry.weight());
            }
        }
        let short = (0..).zip(&tallies).filter(|(_, tally)| tally.min > 0);
        Self {
            matrix,
            columns,
            nodes,
            first_nodes,
            open_items: ring_of(short.map(|(item, _)| item), tallies.len()),
            live_options: ring_of(matrix.options(), matrix.option_count()),
            tallies,
            starved: 0,
            trail: Vec::new(),
            chosen: Vec::new(),
        }
    }

    pub fn tally(&self, item: ItemId) -> &Tally {
        &self.tallies[item as usize]
    }

    /// Whether some item can no longer get what it needs.
    pub fn is_dead(&self) -> bool {
        self.starved > 0
    }

    pub fn open_items(&self) -> impl Iterator<Item = ItemId> {
        self.open_items.members(self.tallies.len() as u32)
    }

    pub fn live_options(&self) -> impl Iterator<Item = OptionId> {
        self.live_options.members(self.first_nodes.len() as u32)
    }

    pub fn column(&self, item: ItemId) -> impl Iterator<Item = OptionId> {
        let members = self.columns.members(item);
        members.map(|node| self.nodes[node as usize].0)
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    fn adjust(&mut self, item: ItemId, change: impl FnOnce(&mut Tally)) {
        let tally = &mut self.tallies[item as usize];
        self.starved -= usize::from(tally.is_starved());
        change(tally);
        self.starved += usize::from(tally.is_starved());
    }

    pub fn hide(&mut self, option: OptionId) {
        self.trail.push(Change::Hidden(option));
        self.live_options.unlink(option);
        for (node, entry) in (self.first_nodes[option as usize]..).zip(self.matrix.entries(option))
        {
            self.columns.unlink(node);
            self.adjust(entry.item, |tally| {
                tally.supply -= entry.weight();
                tally.length -= 1;
            });
        }
    }

    fn unhide(&mut self, option: OptionId) {
        self.live_options.relink(option);
        for (node, entry) in (self.first_nodes[option as usize]..).zip(self.matrix.entries(option))
        {
            self.columns.relink(node);
            self.adjust(entry.item, |tally| {
                tally.supply += entry.weight();
                tally.length += 1;
            });
        }
    }

    /// Hides the columns that the option satisfies, and only the options that no longer fit.
    pub fn choose(&mut self, option: OptionId) {
        self.hide(option);
        self.chosen.push(option);
        self.trail.push(Change::Chosen(option));
        for entry in self.matrix.entries(option) {
            let before = self.tally(entry.item).total;
            self.adjust(entry.item, |tally| tally.total += entry.weight());
            let tally = *self.tally(entry.item);
            if before < tally.min && tally.min <= tally.total {
                self.open_items.unlink(entry.item);
            }
            match self.matrix.item(entry.item) {
                Item::Primary { max, .. } if max - tally.total < tally.heaviest => {
                    self.hide_where(entry.item, |other| other.weight() > max - tally.total);
                }
                Item::Secondary if before == 0 => {
                    self.hide_where(entry.item, |other| entry.colour() == 0 || other != entry);
                }
                _ => {}
            }
        }
    }

    fn hide_where(&mut self, item: ItemId, clashes: impl Fn(Entry) -> bool) {
        let mut node = self.columns.next(item);
        while node != item {
            let (option, entry) = self.nodes[node as usize];
            if clashes(entry) {
                self.hide(option);
            }
            node = self.columns.next(node);
        }
    }

    fn unchoose(&mut self, option: OptionId) {
        self.chosen.pop();
        let first = self.first_nodes[option as usize] as usize;
        for node in (first..first + self.matrix.items_of(option).len()).rev() {
            let entry = self.nodes[node].1;
            let before = self.tally(entry.item).total;
            self.adjust(entry.item, |tally| tally.total -= entry.weight());
            let tally = self.tally(entry.item);
            if tally.total < tally.min && tally.min <= before {
                self.open_items.relink(entry.item);
            }
        }
    }

    pub fn undo_to(&mut self, mark: usize) {
        while self.trail.len() > mark {
            match self.trail.pop() {
                Some(Change::Hidden(option)) => self.unhide(option),
                Some(Change::Chosen(option)) => self.unchoose(option),
                None => break,
            }
        }
    }
}
