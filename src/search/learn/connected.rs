//! Keeps a graph connected, with cuts as reasons.
//!
//! One node that is in serves as the anchor, and a depth-first search from it crosses whatever is
//! not yet out. A node that it cannot reach is out. A cut node or a bridge with a node that is in
//! on its far side is in (Tarjan's low links find both).
//!
//! Each of these has the same reason. If the inferred literal were false, two nodes would be in
//! and a set of absent nodes and links would part them. So an inference notes just the two nodes,
//! and the cut between them is found when a conflict asks for it.

use super::literal::Lit;
use super::propagator::{Inference, Propagator};
use super::trail::Trail;
use crate::control::Work;
use crate::matrix::Lists;

type Node = u32;

const NONE: u32 = u32::MAX;
const ARC_TICKS: Work = 5;

/// A link, seen from one of its ends.
#[derive(Clone, Copy)]
struct Arc {
    to: Node,
    lit: Lit,
}

/// What the depth-first search knows of a node.
#[derive(Clone, Copy)]
struct Visit {
    /// How many nodes were reached before it.
    order: u32,
    /// The least order that its subtree has a link to, the link to its parent aside.
    low: u32,
    /// A node of its subtree that is in.
    witness: Node,
}

const UNVISITED: Visit = Visit {
    order: NONE,
    low: NONE,
    witness: NONE,
};

/// A node on the search's path.
struct Frame {
    node: Node,
    /// The arc that led here.
    entry: u32,
    /// How many of the node's arcs have been followed.
    followed: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Unknown,
    Inside,
    Outside,
}

pub struct Connected {
    /// All must be true for the constraint to apply.
    guards: [Lit; 2],
    nodes: Vec<Lit>,
    /// The two arcs of a link lie side by side, so that `arc ^ 1` is the reverse.
    arcs: Vec<Arc>,
    /// For each node, the arcs that leave it.
    arcs_of: Lists,
    visits: Vec<Visit>,
    path: Vec<Frame>,
    sides: Vec<Side>,
    queue: Vec<Node>,
}

impl Connected {
    pub fn new(
        guards: [Lit; 2],
        nodes: Vec<Lit>,
        links: impl IntoIterator<Item = ([Node; 2], Lit)>,
    ) -> Self {
        let mut arcs = Vec::new();
        let mut tails = Lists::default();
        for ([one, other], lit) in links {
            for (from, to) in [(one, other), (other, one)] {
                arcs.push(Arc { to, lit });
                tails.push([from]);
            }
        }
        Self {
            guards,
            arcs,
            arcs_of: tails.transposed(nodes.len()),
            visits: vec![UNVISITED; nodes.len()],
            path: Vec::new(),
            sides: vec![Side::Unknown; nodes.len()],
            queue: Vec::new(),
            nodes,
        }
    }

    fn lit(&self, node: Node) -> Lit {
        self.nodes[node as usize]
    }

    /// When the node came in. Reasons name early nodes, since those make for long backjumps.
    fn arrival(&self, node: Node, trail: &Trail) -> u32 {
        match self.nodes.get(node as usize) {
            Some(&lit) if trail.is_true(lit) => trail.origin(lit.var()).position,
            _ => NONE,
        }
    }

    fn earliest(&self, nodes: impl Iterator<Item = Node>, trail: &Trail) -> Option<Node> {
        let present = nodes.filter(|&node| trail.is_true(self.lit(node)));
        present.min_by_key(|&node| self.arrival(node, trail))
    }

    fn enter(&mut self, node: Node, entry: u32, order: u32, trail: &Trail) {
        let is_in = trail.is_true(self.lit(node));
        self.visits[node as usize] = Visit {
            order,
            low: order,
            witness: if is_in { node } else { NONE },
        };
        self.path.push(Frame {
            node,
            entry,
            followed: 0,
        });
    }

    /// Visits all that the anchor can reach. Calls `needed` with the literal of each open cut node
    /// and bridge, and with a node that depends on it.
    fn search(&mut self, anchor: Node, trail: &Trail, mut needed: impl FnMut(Lit, Node)) {
        self.visits.fill(UNVISITED);
        self.enter(anchor, NONE, 0, trail);
        let mut reached = 1;
        while let Some(frame) = self.path.last_mut() {
            let Frame { node, entry, .. } = *frame;
            if let Some(&arc) = self.arcs_of.ids(node).get(frame.followed) {
                frame.followed += 1;
                let Arc { to, lit } = self.arcs[arc as usize];
                if arc ^ 1 == entry || trail.is_false(lit) || trail.is_false(self.lit(to)) {
                    continue;
                }
                let order = self.visits[to as usize].order;
                if order == NONE {
                    self.enter(to, arc, reached, trail);
                    reached += 1;
                } else {
                    let low = &mut self.visits[node as usize].low;
                    *low = order.min(*low);
                }
                continue;
            }
            self.path.pop();
            let Some(&Frame { node: parent, .. }) = self.path.last() else {
                break;
            };
            let child = self.visits[node as usize];
            let mut above = self.visits[parent as usize];
            if child.witness != NONE {
                let link = self.arcs[entry as usize].lit;
                if child.low >= above.order && trail.is_open(self.lit(parent)) {
                    needed(self.lit(parent), child.witness);
                }
                if child.low > above.order && trail.is_open(link) {
                    needed(link, child.witness);
                }
                if self.arrival(child.witness, trail) < self.arrival(above.witness, trail) {
                    above.witness = child.witness;
                }
            }
            above.low = above.low.min(child.low);
            self.visits[parent as usize] = above;
        }
    }

    /// Marks as inside all that `start` reaches, and returns how many nodes that is.
    fn flood(&mut self, start: Node, is_absent: impl Fn(Lit) -> bool) -> usize {
        self.sides.fill(Side::Unknown);
        self.sides[start as usize] = Side::Inside;
        self.queue.push(start);
        let mut size = 0;
        while let Some(node) = self.queue.pop() {
            size += 1;
            for &arc in self.arcs_of.ids(node) {
                let Arc { to, lit } = self.arcs[arc as usize];
                let is_new = self.sides[to as usize] == Side::Unknown;
                if is_new && !is_absent(lit) && !is_absent(self.lit(to)) {
                    self.sides[to as usize] = Side::Inside;
                    self.queue.push(to);
                }
            }
        }
        size
    }

    /// Adds the absent nodes and links that keep `start` from the inside. It walks up to them from
    /// `start`, so the rims of the inside's own holes stay out of the cut.
    fn cut(
        &mut self,
        start: Node,
        trail: &Trail,
        is_absent: impl Fn(Lit) -> bool,
        cut: &mut Vec<Lit>,
    ) {
        debug_assert!(self.sides[start as usize] == Side::Unknown);
        self.sides[start as usize] = Side::Outside;
        self.queue.push(start);
        while let Some(node) = self.queue.pop() {
            let arcs = self.arcs_of.ids(node).iter();
            let mut arcs = arcs.map(|&arc| self.arcs[arc as usize]);
            let leads_in =
                |arc: Arc| self.sides[arc.to as usize] == Side::Inside && !is_absent(arc.lit);
            if arcs.clone().any(leads_in) {
                debug_assert!(is_absent(self.lit(node)));
                cut.push(self.lit(node));
                continue;
            }
            for Arc { to, lit } in &mut arcs {
                match self.sides[to as usize] {
                    Side::Inside => cut.push(lit),
                    Side::Unknown if !trail.is_fact(!lit) && !trail.is_fact(!self.lit(to)) => {
                        self.sides[to as usize] = Side::Outside;
                        self.queue.push(to);
                    }
                    Side::Unknown | Side::Outside => {}
                }
            }
        }
    }

    fn pass_ticks(&self) -> Work {
        ARC_TICKS * (self.nodes.len() + self.arcs.len()) as Work
    }
}

impl Propagator for Connected {
    fn triggers(&self) -> Vec<Lit> {
        let nodes = self.nodes.iter().flat_map(|&lit| [lit, !lit]);
        let links = self.arcs.iter().step_by(2).map(|arc| !arc.lit);
        nodes.chain(links).chain(self.guards).collect()
    }

    fn propagate(&mut self, trail: &Trail, inferences: &mut Vec<Inference>) -> Work {
        let mut unsettled = self.guards.into_iter().filter(|&lit| !trail.is_true(lit));
        let open_guard = unsettled.next();
        if unsettled.next().is_some() || open_guard.is_some_and(|lit| trail.is_false(lit)) {
            return 1;
        }
        let nodes = 0..self.nodes.len() as Node;
        let Some(anchor) = self.earliest(nodes.clone(), trail) else {
            return self.nodes.len() as Work;
        };
        let inference = |lit, node| Inference {
            lit,
            length: trail.lits().len() as u32,
            note: [anchor, node],
        };
        let first = inferences.len();
        self.search(anchor, trail, |lit, node| {
            if open_guard.is_none() {
                inferences.push(inference(lit, node));
            }
        });
        let unreached = nodes.filter(|&node| self.visits[node as usize].order == NONE);
        if let Some(stranded) = self.earliest(unreached.clone(), trail) {
            inferences.truncate(first);
            let refuted = open_guard.unwrap_or(self.lit(stranded));
            inferences.push(inference(!refuted, stranded));
        } else if open_guard.is_none() {
            let open = unreached.filter(|&node| trail.is_open(self.lit(node)));
            inferences.extend(open.map(|node| inference(!self.lit(node), node)));
        }
        self.pass_ticks()
    }

    fn explain(&mut self, inference: Inference, trail: &Trail, reason: &mut Vec<Lit>) -> Work {
        let is_absent = |lit: Lit| lit == inference.lit || trail.was_true(!lit, inference.length);
        // The smaller side tends to have the shorter rim.
        let [mut outer, mut inner] = inference.note;
        if 2 * self.flood(inner, is_absent) > self.nodes.len() {
            std::mem::swap(&mut outer, &mut inner);
            self.flood(inner, is_absent);
        }
        let mut clause = vec![!self.lit(outer), !self.lit(inner)];
        clause.extend(self.guards.map(|guard| !guard));
        self.cut(outer, trail, is_absent, &mut clause);
        let others = clause.into_iter().filter(|&lit| lit != inference.lit);
        reason.extend(others.map(|lit| !lit));
        self.pass_ticks()
    }
}
