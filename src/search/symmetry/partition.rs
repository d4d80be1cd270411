//! Colour refinement: the vertices in a row, cut into cells that are split until the members of
//! each have like neighbours.
//!
//! Where a cell is cut depends on the graph and never on how its vertices are numbered. So if an
//! automorphism takes one sequence of singled out vertices to another, both make the same splits.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::ops::Range;

use super::graph::{Graph, Vertex};
use crate::control::Budget;
use crate::matrix::Tag;

const WORK_PER_VERTEX: usize = 30;
const WORK_PER_SPLITTER: usize = 30;
const WORK_PER_EDGE: usize = 8;
/// The golden ratio's fraction, whose multiples spread evenly.
const SCRAMBLER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A cell is known by its first place in the row.
pub type Cell = u32;

/// A cell that was cut from the end of another, and what its members heard from the splitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    pub cell: Cell,
    signal: u64,
}

/// Splits to compare a refinement's with as they are made.
#[derive(Clone, Copy)]
pub struct Rival<'a> {
    pub splits: &'a [Split],
    /// Whether a comparison that comes out so makes the rest of the refinement needless.
    pub ends: fn(Ordering) -> bool,
}

impl Rival<'_> {
    pub const NONE: Self = Self {
        splits: &[],
        ends: |_| false,
    };
}

#[derive(Clone)]
pub struct Partition<'a> {
    pub graph: &'a Graph,
    pub row: Vec<Vertex>,
    /// The marked vertices come first in the row.
    pub marked: usize,
    /// In the order of their making.
    pub splits: Vec<Split>,
    /// The cells that the latest refinement made, or reached every member of. They may repeat.
    pub reached: Vec<Cell>,
    /// By vertex.
    places: Vec<u32>,
    cells: Vec<Cell>,
    signals: Vec<u64>,
    /// By cell. The members that have heard the present splitter gather at its end.
    lengths: Vec<u32>,
    hearers: Vec<u32>,
    is_queued: Vec<bool>,
    queue: VecDeque<Cell>,
    splitter: Vec<Vertex>,
    heard: Vec<Cell>,
    first_cell_count: usize,
}

/// Never 0. Two sums of these may collide, which only leaves a cell unsplit.
fn signal(tag: Tag) -> u64 {
    let spread = tag.weight().wrapping_mul(SCRAMBLER);
    ((spread ^ spread >> 32).wrapping_mul(SCRAMBLER) >> 33) | 1
}

impl<'a> Partition<'a> {
    /// Sets the marked vertices apart, as a set, and refines. `None` past the budget.
    pub fn new(graph: &'a Graph, marked: &[Vertex], budget: &mut Budget) -> Option<Self> {
        let count = graph.vertex_count();
        budget.spend(WORK_PER_VERTEX * count)?;
        let mut is_plain = vec![true; count];
        marked.iter().for_each(|&it| is_plain[it as usize] = false);
        let kind = |vertex: Vertex| (is_plain[vertex as usize], graph.kinds[vertex as usize]);
        let mut row = Vec::from_iter(0..count as Vertex);
        row.sort_by_key(|&vertex| kind(vertex));
        let mut partition = Self {
            graph,
            row: Vec::new(),
            marked: marked.len(),
            splits: Vec::new(),
            reached: Vec::new(),
            places: vec![0; count],
            cells: vec![0; count],
            signals: vec![0; count],
            lengths: vec![0; count],
            hearers: vec![0; count],
            is_queued: vec![false; count],
            queue: VecDeque::new(),
            splitter: Vec::new(),
            heard: Vec::new(),
            first_cell_count: 0,
        };
        for members in row.chunk_by(|&one, &other| kind(one) == kind(other)) {
            let cell = partition.row.len() as Cell;
            for (place, &vertex) in (cell..).zip(members) {
                partition.places[vertex as usize] = place;
                partition.cells[vertex as usize] = cell;
            }
            partition.row.extend(members);
            partition.lengths[cell as usize] = members.len() as u32;
            partition.first_cell_count += 1;
            partition.enqueue(cell);
        }
        partition.refine(0, Rival::NONE, budget)?;
        Some(partition)
    }

    pub fn cell_of(&self, vertex: Vertex) -> Cell {
        self.cells[vertex as usize]
    }

    pub fn place_of(&self, vertex: Vertex) -> u32 {
        self.places[vertex as usize]
    }

    pub fn range(&self, cell: Cell) -> Range<usize> {
        cell as usize..(cell + self.lengths[cell as usize]) as usize
    }

    pub fn members(&self, cell: Cell) -> &[Vertex] {
        &self.row[self.range(cell)]
    }

    /// Whether the cell has several members.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.lengths[cell as usize] > 1
    }

    pub fn is_discrete(&self) -> bool {
        self.first_cell_count + self.splits.len() == self.row.len()
    }

    pub fn open_cells(&self) -> Vec<Cell> {
        let next = |&cell: &Cell| Some(cell + self.lengths.get(cell as usize)?);
        let cells = std::iter::successors(Some(0), next);
        let cells = cells.take_while(|&cell| (cell as usize) < self.row.len());
        cells.filter(|&cell| self.is_open(cell)).collect()
    }

    /// Gives the vertex a cell of its own, and refines. Says how the splits that this makes compare
    /// with the rival's. If that `ends` it, the partition is fit only to be undone.
    pub fn single_out(
        &mut self,
        vertex: Vertex,
        rival: Rival,
        budget: &mut Budget,
    ) -> Option<Ordering> {
        let before = self.splits.len();
        self.reached.clear();
        self.hear(vertex, 1);
        self.split_heard();
        self.refine(before, rival, budget)
    }

    /// Goes back to when there were so many splits.
    pub fn undo_to(&mut self, splits: usize) {
        while self.splits.len() > splits
            && let Some(Split { cell, .. }) = self.splits.pop()
        {
            let whole = self.cell_of(self.row[cell as usize - 1]);
            self.lengths[whole as usize] += self.lengths[cell as usize];
            for place in self.range(cell) {
                self.cells[self.row[place] as usize] = whole;
            }
        }
    }

    fn refine(&mut self, before: usize, rival: Rival, budget: &mut Budget) -> Option<Ordering> {
        let mut order = Ordering::Equal;
        let mut compared = 0;
        while let Some(cell) = self.queue.pop_front() {
            self.is_queued[cell as usize] = false;
            if self.is_discrete() || (rival.ends)(order) {
                continue;
            }
            let edges = self.split_by(cell);
            budget.spend(WORK_PER_SPLITTER + WORK_PER_EDGE * edges)?;
            let made = &self.splits[before..];
            if order.is_eq() {
                let rivals = rival.splits.iter().take(made.len()).skip(compared);
                order = made[compared..].iter().cmp(rivals);
                compared = made.len();
            }
        }
        Some(order.then_with(|| self.splits[before..].cmp(rival.splits)))
    }

    /// Splits each cell by its members' edges into this one, and says how many edges that is.
    fn split_by(&mut self, cell: Cell) -> usize {
        let neighbours = &self.graph.neighbours;
        let mut splitter = std::mem::take(&mut self.splitter);
        splitter.clear();
        splitter.extend(self.members(cell));
        let mut edges = 0;
        for &vertex in &splitter {
            let others = neighbours.ids(vertex);
            edges += others.len() + 1;
            if neighbours.is_plain() {
                others.iter().for_each(|&other| self.hear(other, 1));
            } else {
                let others = neighbours.tagged(vertex);
                others.for_each(|(other, tag)| self.hear(other, signal(tag)));
            }
        }
        self.splitter = splitter;
        self.split_heard();
        edges
    }

    #[inline]
    fn hear(&mut self, vertex: Vertex, signal: u64) {
        let cell = self.cell_of(vertex);
        if !self.is_open(cell) {
            return;
        }
        if self.signals[vertex as usize] == 0 {
            let hearers = &mut self.hearers[cell as usize];
            if *hearers == 0 {
                self.heard.push(cell);
            }
            *hearers += 1;
            let place = cell + self.lengths[cell as usize] - *hearers;
            let old_place = std::mem::replace(&mut self.places[vertex as usize], place);
            self.row.swap(place as usize, old_place as usize);
            self.places[self.row[old_place as usize] as usize] = old_place;
        }
        self.signals[vertex as usize] += signal;
    }

    fn split_heard(&mut self) {
        self.heard.sort_unstable();
        while let Some(cell) = self.heard.pop() {
            self.split(cell);
        }
    }

    /// Cuts a cell wherever the signal changes. Those that heard none stay in it.
    fn split(&mut self, cell: Cell) {
        let Range { start, end } = self.range(cell);
        let hearers = end - std::mem::take(&mut self.hearers[cell as usize]) as usize..end;
        if hearers.start == start {
            self.reached.push(cell);
        }
        let signal = |vertex: &Vertex| self.signals[*vertex as usize];
        self.row[hearers.clone()].sort_unstable_by_key(signal);
        let before = self.splits.len();
        // Cutting from the end relabels each vertex once, and so does undoing it.
        for place in hearers.rev() {
            let vertex = self.row[place] as usize;
            self.places[vertex] = place as u32;
            let signal = std::mem::take(&mut self.signals[vertex]);
            if place > start && signal != self.signals[self.row[place - 1] as usize] {
                self.cut(cell, place as Cell, signal);
            }
        }
        // Edges into the largest piece are those into the whole, less those into the others.
        let piece =
            |partition: &Self, at: usize| partition.splits.get(at).map_or(cell, |it| it.cell);
        let pieces = before..=self.splits.len();
        let needless = match self.is_queued[cell as usize] {
            true => Some(self.splits.len()),
            false => (pieces.clone()).max_by_key(|&at| self.lengths[piece(self, at) as usize]),
        };
        for at in pieces.filter(|&at| Some(at) != needless) {
            self.enqueue(piece(self, at));
        }
    }

    fn cut(&mut self, whole: Cell, cell: Cell, signal: u64) {
        self.lengths[cell as usize] = self.range(whole).end as u32 - cell;
        self.lengths[whole as usize] = cell - whole;
        for place in self.range(cell) {
            self.cells[self.row[place] as usize] = cell;
        }
        self.splits.push(Split { cell, signal });
        self.reached.push(cell);
    }

    /// A single vertex is the cheapest splitter, and goes first.
    fn enqueue(&mut self, cell: Cell) {
        self.is_queued[cell as usize] = true;
        match self.is_open(cell) {
            true => self.queue.push_back(cell),
            false => self.queue.push_front(cell),
        }
    }
}
