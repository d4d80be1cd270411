//! Linear rows: a sum of parts is no more than a limit.
//!
//! A part is a literal with a weight, or a ladder: literals of rising height, each of which implies
//! those below it. A ladder adds the height of its highest true rung, and a lone literal is a
//! ladder of one rung. A row keeps its slack, which is the limit less what the parts add so far.
//! A rung that would add more than the slack must be false.
//!
//! The reason is worked out only if a conflict asks for it: enough of what the other parts added at
//! the time to leave no room for that rung.

use super::literal::Lit;
use super::trail::{Conflict, ROOT, Reason, Trail};
use crate::control::Work;
use crate::matrix::Lists;

/// Wide enough for a sum of costs.
pub type Weight = i128;

/// Literals, each with a weight or a height.
pub type Terms = Vec<(Lit, Weight)>;

const UPDATE_TICKS: Work = 8;
const READ_TICKS: Work = 3;
const NONE: u32 = u32::MAX;

/// A row as it is handed over. Its weights and heights are positive.
#[derive(Clone, Default)]
pub struct Inequality {
    pub terms: Terms,
    /// Each from its lowest rung up.
    pub ladders: Vec<Terms>,
    pub limit: Weight,
}

impl Inequality {
    pub fn parts(&self) -> impl Iterator<Item = &[(Lit, Weight)]> {
        let ladders = self.ladders.iter().map(Vec::as_slice);
        self.terms.chunks(1).chain(ladders)
    }

    /// The most that the parts can add up to.
    pub fn greatest(&self) -> Weight {
        self.parts().map(top).sum()
    }
}

fn top(part: &[(Lit, Weight)]) -> Weight {
    part.last().map_or(0, |&(_, height)| height)
}

#[derive(Clone, Copy)]
struct Rung {
    height: Weight,
    lit: Lit,
    part: u32,
}

#[derive(Clone, Copy)]
struct Part {
    row: u32,
    first: u32,
    last: u32,
    /// The highest rung that the row has counted.
    reached: u32,
}

struct Row {
    limit: Weight,
    slack: Weight,
    /// The row's parts lie tallest first, and those before this one can rise no further.
    cursor: u32,
    end: u32,
    /// The row's latest entry in the log.
    latest: u32,
    is_due: bool,
}

/// That a part has risen to a rung, with what must be set back when it falls.
#[derive(Clone, Copy)]
struct Entry {
    rung: u32,
    /// The place of the rung's literal on the trail.
    position: u32,
    reached: u32,
    cursor: u32,
    previous: u32,
}

pub struct Linear {
    rows: Vec<Row>,
    parts: Vec<Part>,
    rungs: Vec<Rung>,
    /// For each literal, its rungs.
    rungs_of: Lists,
    /// In the order of the trail.
    log: Vec<Entry>,
    /// The rows whose slack has fallen since they were last checked.
    due: Vec<u32>,
    /// For each part, the last explanation that needed it.
    needed_by: Vec<u64>,
    explanations: u64,
}

impl Linear {
    pub fn new(inequalities: Vec<Inequality>, variables: usize) -> Self {
        let mut rows = Vec::with_capacity(inequalities.len());
        let mut parts = Vec::new();
        let mut rungs = Vec::new();
        let mut lits = Lists::default();
        for (row, inequality) in (0..).zip(inequalities) {
            let mut own = Vec::from_iter(inequality.parts());
            own.sort_by_key(|part| -top(part));
            let cursor = parts.len() as u32;
            for (part, terms) in (cursor..).zip(own) {
                parts.push(Part {
                    row,
                    first: rungs.len() as u32,
                    last: (rungs.len() + terms.len() - 1) as u32,
                    reached: NONE,
                });
                for &(lit, height) in terms {
                    rungs.push(Rung { height, lit, part });
                    lits.push([lit.0]);
                }
            }
            rows.push(Row {
                limit: inequality.limit,
                slack: inequality.limit,
                cursor,
                end: parts.len() as u32,
                latest: NONE,
                is_due: true,
            });
        }
        Self {
            due: Vec::from_iter(0..rows.len() as u32),
            needed_by: vec![0; parts.len()],
            rows,
            parts,
            rungs,
            rungs_of: lits.transposed(2 * variables),
            log: Vec::new(),
            explanations: 0,
        }
    }

    #[inline]
    fn height(&self, rung: u32) -> Weight {
        self.rungs.get(rung as usize).map_or(0, |rung| rung.height)
    }

    /// Takes what `lit`, which is true, adds to its rows from their slack.
    #[inline]
    pub fn count(&mut self, lit: Lit, trail: &Trail, ticks: &mut Work) -> Result<(), Conflict> {
        if self.rows.is_empty() {
            return Ok(());
        }
        for &rung in self.rungs_of.ids(lit.0) {
            *ticks += UPDATE_TICKS;
            let Rung { height, part, .. } = self.rungs[rung as usize];
            let rise = height - self.height(self.parts[part as usize].reached);
            if rise <= 0 {
                continue;
            }
            let part = &mut self.parts[part as usize];
            let row = &mut self.rows[part.row as usize];
            if rise > row.slack {
                let reason = Reason::Rung(rung);
                return Err(Conflict { lit: !lit, reason });
            }
            self.log.push(Entry {
                rung,
                position: trail.origin(lit.var()).position,
                reached: std::mem::replace(&mut part.reached, rung),
                cursor: row.cursor,
                previous: row.latest,
            });
            row.latest = self.log.len() as u32 - 1;
            row.slack -= rise;
            if !std::mem::replace(&mut row.is_due, true) {
                self.due.push(part.row);
            }
        }
        Ok(())
    }

    /// Rules out the rungs that one due row has no room for, and returns whether there was a row.
    /// A rung that is true but not yet counted is passed over: it fails when its turn comes.
    pub fn check_next(&mut self, trail: &mut Trail, ticks: &mut Work) -> bool {
        let Some(id) = self.due.pop() else {
            return false;
        };
        let Row {
            slack,
            mut cursor,
            end,
            ..
        } = self.rows[id as usize];
        let unsettled = cursor..end;
        for at in unsettled {
            *ticks += READ_TICKS;
            let part = self.parts[at as usize];
            let top = self.rungs[part.last as usize];
            if top.height <= slack {
                break;
            }
            let room = self.height(part.reached) + slack;
            let own = &self.rungs[part.first as usize..=part.last as usize];
            let fitting = own.partition_point(|rung| rung.height <= room);
            if let Some(rung) = own.get(fitting).filter(|rung| trail.is_open(rung.lit)) {
                trail.assign(!rung.lit, Reason::Rung(part.first + fitting as u32));
            }
            cursor += u32::from(at == cursor && (fitting == 0 || part.reached == part.last));
        }
        let row = &mut self.rows[id as usize];
        row.cursor = cursor;
        row.is_due = false;
        true
    }

    /// Lowers a row's limit, at the root. Returns whether the row can still hold.
    pub fn tighten(&mut self, id: usize, limit: Weight) -> bool {
        let row = &mut self.rows[id];
        let fall = (row.limit - limit.max(-1)).max(0);
        row.limit -= fall;
        row.slack -= fall;
        if !std::mem::replace(&mut row.is_due, true) {
            self.due.push(id as u32);
        }
        row.slack >= 0
    }

    /// Gives back what the literals from this place on the trail on have added.
    pub fn backtrack(&mut self, length: usize) {
        let entries = self.log.len();
        while let Some(entry) = self.log.pop_if(|entry| entry.position as usize >= length) {
            let Rung { height, part, .. } = self.rungs[entry.rung as usize];
            let rise = height - self.height(entry.reached);
            let part = &mut self.parts[part as usize];
            let row = &mut self.rows[part.row as usize];
            part.reached = entry.reached;
            row.slack += rise;
            row.cursor = entry.cursor;
            row.latest = entry.previous;
        }
        // Every row was checked before the first of these literals was decided.
        if self.log.len() < entries {
            for row in self.due.drain(..) {
                self.rows[row as usize].is_due = false;
            }
        }
    }

    /// Adds true literals that leave no room for a rung, none set later than its variable was.
    pub fn explain(&mut self, rung: u32, trail: &Trail, reason: &mut Vec<Lit>) -> Work {
        let Rung { height, lit, part } = self.rungs[rung as usize];
        let Part { row, reached, .. } = self.parts[part as usize];
        let row = &self.rows[row as usize];
        let length = trail.origin(lit.var()).position + u32::from(trail.is_true(lit));
        self.explanations += 1;
        self.needed_by[part as usize] = self.explanations;
        // What can be left out of the reason, with the row still overfull. The latest goes first.
        let mut spare = height - self.height(reached) - row.slack - 1;
        let mut ticks = 0;
        let mut next = row.latest;
        while let Some(entry) = self.log.get(next as usize) {
            ticks += READ_TICKS;
            next = entry.previous;
            let Rung { height, lit, part } = self.rungs[entry.rung as usize];
            if trail.origin(lit.var()).level == ROOT {
                break;
            }
            if self.needed_by[part as usize] == self.explanations {
                continue;
            }
            let rise = height - self.height(entry.reached);
            if entry.position >= length || rise <= spare {
                spare -= rise;
                continue;
            }
            let lower = &self.rungs[self.parts[part as usize].first as usize..entry.rung as usize];
            let enough = &lower[lower.partition_point(|rung| rung.height < height - spare)..];
            let weakest = enough.iter().find(|rung| trail.was_true(rung.lit, length));
            spare -= weakest.map_or(0, |rung| height - rung.height);
            reason.push(weakest.map_or(lit, |rung| rung.lit));
            self.needed_by[part as usize] = self.explanations;
        }
        debug_assert!(spare >= 0);
        ticks
    }
}
