//! A layered decision diagram. A path takes one label in each layer, and is a way to fill a block.

use std::ops::Add;

/// Labels are numbered through all the layers, in order.
pub type Label = u32;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
}

/// Floating point guides the search, and integers certify.
pub trait Length: Copy + Default + PartialOrd + Add<Output = Self> {
    const FAR: Self;
}

impl Length for f64 {
    const FAR: Self = Self::INFINITY;
}

impl Length for i128 {
    const FAR: Self = Self::MAX;
}

/// Node 0 is the source and the last node is the sink. Once filtered, every edge is on a path.
#[derive(Default)]
pub struct Diagram {
    /// By label, and then by the node that they leave.
    edges: Vec<Edge>,
    /// The labels that have edges, each with the end of its own.
    runs: Vec<(Label, u32)>,
    label_count: Label,
    sink: u32,
}

impl Diagram {
    pub fn add_label(&mut self, edges: impl Iterator<Item = Edge>) {
        let start = self.edges.len();
        self.edges.extend(edges);
        if let Some(last) = self.edges[start..].iter().map(|edge| edge.to).max() {
            self.sink = self.sink.max(last);
            self.runs.push((self.label_count, self.edges.len() as u32));
        }
        self.label_count += 1;
    }

    /// The diagram that has just this path.
    pub fn of_path(path: &[Label]) -> Self {
        let steps = 0..path.len() as u32;
        Self {
            edges: steps.map(|from| Edge { from, to: from + 1 }).collect(),
            runs: path.iter().copied().zip(1..).collect(),
            label_count: path.last().map_or(0, |last| last + 1),
            sink: path.len() as u32,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn has_one_path(&self) -> bool {
        self.edges.len() == self.sink as usize
    }

    /// The work of one pass.
    pub fn size(&self) -> usize {
        const WORK_PER_LABEL: usize = 12;
        self.edges.len() + WORK_PER_LABEL * self.runs.len()
    }

    fn run(&self, place: usize) -> (Label, &[Edge]) {
        let start = place.checked_sub(1).map_or(0, |before| self.runs[before].1);
        let (label, end) = self.runs[place];
        (label, &self.edges[start as usize..end as usize])
    }

    fn runs(&self) -> impl DoubleEndedIterator<Item = (Label, &[Edge])> {
        (0..self.runs.len()).map(|place| self.run(place))
    }

    /// The shortest way from each node to the sink.
    pub fn to_sink<L: Length>(&self, length: impl Fn(Label) -> L) -> Vec<L> {
        let mut distances = vec![L::FAR; self.sink as usize + 1];
        distances[self.sink as usize] = L::default();
        for (label, edges) in self.runs().rev() {
            let length = length(label);
            for edge in edges {
                let through = length + distances[edge.to as usize];
                shorten(&mut distances[edge.from as usize], through);
            }
        }
        distances
    }

    /// A shortest path and its length. The diagram is not empty.
    pub fn shortest(&self, length: impl Fn(Label) -> f64) -> (Vec<Label>, f64) {
        let distances = self.to_sink(&length);
        let mut path = Vec::new();
        let mut node = 0;
        for (label, edges) in self.runs() {
            if let Some(to) = follow(edges, node)
                && length(label) + distances[to as usize] <= distances[node as usize]
            {
                path.push(label);
                node = to;
            }
        }
        debug_assert_eq!(node, self.sink);
        (path, distances[0])
    }

    /// Where the label leads from each node.
    pub fn leads(&self, label: Label) -> impl Fn(u32) -> Option<u32> {
        let place = self.runs.binary_search_by_key(&label, |run| run.0);
        let edges = place.map_or(&[][..], |place| self.run(place).1);
        move |node| follow(edges, node)
    }

    pub fn has(&self, path: &[Label]) -> bool {
        let step = |node, &label: &Label| self.leads(label)(node);
        path.iter().try_fold(0, step).is_some()
    }

    /// Without the edges that lie only on paths more than `spare` longer than the shortest.
    pub fn within(&self, spare: i128, length: impl Fn(Label) -> i128) -> Self {
        let behind = self.to_sink(&length);
        let mut ahead = vec![i128::FAR; behind.len()];
        ahead[0] = 0;
        for (label, edges) in self.runs() {
            for edge in edges {
                let through = ahead[edge.from as usize] + length(label);
                shorten(&mut ahead[edge.to as usize], through);
            }
        }
        self.filtered(|label, edge| {
            let through = ahead[edge.from as usize] + length(label) + behind[edge.to as usize];
            through - behind[0] <= spare
        })
    }

    /// The paths whose edges are all kept.
    pub fn filtered(&self, keeps: impl Fn(Label, Edge) -> bool) -> Self {
        let mut is_reached = vec![false; self.sink as usize + 1];
        is_reached[0] = true;
        let mut kept = Vec::new();
        for (label, edges) in self.runs() {
            for &edge in edges {
                if is_reached[edge.from as usize] && keeps(label, edge) {
                    is_reached[edge.to as usize] = true;
                    kept.push((label, edge));
                }
            }
        }
        let mut is_live = vec![false; is_reached.len()];
        is_live[self.sink as usize] = true;
        for (_, edge) in kept.iter().rev() {
            is_live[edge.from as usize] |= is_live[edge.to as usize];
        }
        kept.retain(|(_, edge)| is_live[edge.to as usize]);
        let number = |count: &mut u32, &is_live: &bool| {
            Some(std::mem::replace(count, *count + u32::from(is_live)))
        };
        let numbers = Vec::from_iter(is_live.iter().scan(0, number));
        let renumbered = |(_, edge): &(Label, Edge)| Edge {
            from: numbers[edge.from as usize],
            to: numbers[edge.to as usize],
        };
        let run = |end: &mut u32, run: &[(Label, Edge)]| {
            *end += run.len() as u32;
            Some((run[0].0, *end))
        };
        Self {
            edges: kept.iter().map(renumbered).collect(),
            runs: kept.chunk_by(|a, b| a.0 == b.0).scan(0, run).collect(),
            label_count: self.label_count,
            sink: numbers[self.sink as usize],
        }
    }
}

#[inline]
fn shorten<L: Length>(distance: &mut L, other: L) {
    *distance = if other < *distance { other } else { *distance };
}

/// Where a label's edges lead from a node.
#[inline]
fn follow(edges: &[Edge], node: u32) -> Option<u32> {
    if node > edges.last()?.from || node < edges[0].from {
        return None;
    }
    let place = edges.binary_search_by_key(&node, |edge| edge.from);
    Some(edges[place.ok()?].to)
}
