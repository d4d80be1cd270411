//! Secondary items: a variable for each colour, and the clauses that tie colours to options.
//!
//! A colour is true exactly if a chosen option gives it. Of an item's colours and uncoloured
//! options, at most one is true.
//!
//! **Supports.** Suppose that a primary item needs an option, and that all of its options colour
//! `x`. Then `x` has some colour, and whichever it has, that item's chosen option gives it. So a
//! colour dies with the last of its options in any one such item, as a letter does in a crossword
//! when no word across, or no word down, has it there.

use std::ops::Range;

use super::super::literal::Lit;
use super::super::proof::Atom;
use super::Encoder;
use crate::matrix::{Item, ItemId, Lists, OptionId};

/// Support clauses may hold this many literals for each entry of the matrix.
const SUPPORTS_PER_ENTRY: usize = 4;

struct Colour {
    item: ItemId,
    lit: Lit,
}

/// The colours of all items, numbered item by item.
#[derive(Default)]
struct Palette {
    colours: Vec<Colour>,
    /// For each item.
    ranges: Vec<Range<u32>>,
    /// For each colour, the options that give it.
    givers: Lists,
}

impl Encoder<'_> {
    pub(super) fn add_secondary_items(&mut self) {
        let mut palette = Palette::default();
        for (item, kind) in (0..).zip(self.matrix.items()) {
            let start = palette.colours.len() as u32;
            if !kind.is_primary() {
                self.add_secondary_item(item, &mut palette);
            }
            palette.ranges.push(start..palette.colours.len() as u32);
        }
        if palette.colours.is_empty() {
            return;
        }
        let is_supported = self.add_supports(&palette);
        // A support clause says more than this one, unless it can be switched off.
        for (colour, givers) in palette.colours.iter().zip(palette.givers.iter()) {
            if !is_supported[colour.item as usize] {
                let givers = givers.iter().map(|&o| self.names.options[o as usize]);
                self.formula.clause(givers.chain([!colour.lit]));
            }
        }
    }

    fn add_secondary_item(&mut self, item: ItemId, palette: &mut Palette) {
        let entries = self.columns.tagged(item);
        let live = entries.filter(|&(option, _)| self.option(option) != Lit::FALSE);
        let mut uses = Vec::from_iter(live.map(|(option, tag)| (tag.colour(), option)));
        uses.sort_unstable();
        let mut rivals = Vec::new();
        for alike in uses.chunk_by(|one, other| one.0 == other.0 && one.0 != 0) {
            let (colour, first) = alike[0];
            let mut lit = self.option(first);
            if alike.len() > 1 {
                lit = self.formula.fresh();
                self.tracer.name(Atom::Colour { item, colour });
                for &(_, option) in alike {
                    self.formula.implies(self.option(option), lit);
                }
            }
            if colour != 0 {
                palette.colours.push(Colour { item, lit });
                palette.givers.push(alike.iter().map(|&(_, option)| option));
            }
            rivals.push((lit, 1));
        }
        if self.switch(item) == Lit::TRUE && uses.iter().all(|&(colour, _)| colour == 0) {
            self.choices.add(rivals.iter().map(|&(lit, _)| lit), false);
        }
        self.formula.at_most(self.switch(item), rivals, 1);
    }

    /// Returns for each item whether it got support clauses that always apply.
    fn add_supports(&mut self, palette: &Palette) -> Vec<bool> {
        let colours_of = palette.givers.transposed(self.matrix.option_count());
        let mut is_supported = vec![false; self.matrix.item_count()];
        let mut allowance = SUPPORTS_PER_ENTRY * self.matrix.entry_count();
        // For each item, how many options of the primary item in hand colour it.
        let mut counts = vec![0; self.matrix.item_count()];
        // For each colour, those of them that give it.
        let mut supporters = vec![Vec::new(); palette.colours.len()];
        for (primary, kind) in (0..).zip(self.matrix.items()) {
            if !matches!(kind, Item::Primary { min: 1.., .. }) {
                continue;
            }
            let mut options = self.columns.ids(primary).to_vec();
            options.retain(|&option| self.option(option) != Lit::FALSE);
            let item_of = |&colour: &u32| palette.colours[colour as usize].item as usize;
            let items_of = |option: OptionId| colours_of.ids(option).iter().map(item_of);
            let work: usize = options.iter().map(|&o| colours_of.ids(o).len()).sum();
            if work == 0 || work > allowance {
                continue;
            }
            allowance -= work;
            for item in options.iter().flat_map(|&option| items_of(option)) {
                counts[item] += 1;
            }
            for &option in &options {
                for colour in colours_of.ids(option) {
                    if counts[item_of(colour)] == options.len() {
                        supporters[*colour as usize].push(self.option(option));
                    }
                }
            }
            for item in items_of(options[0]).filter(|&item| counts[item] == options.len()) {
                let switches = [primary, item as ItemId].map(|item| self.switch(item));
                let range = palette.ranges[item].clone();
                let range = range.start as usize..range.end as usize;
                let colours = &palette.colours[range.clone()];
                if !is_supported[item] {
                    let some_colour = colours.iter().map(|colour| colour.lit);
                    self.derive(some_colour.chain([!switches[0]]).collect());
                }
                for (colour, supporters) in colours.iter().zip(&mut supporters[range]) {
                    supporters.extend([!colour.lit, !switches[0], !switches[1]]);
                    self.derive(std::mem::take(supporters));
                }
                is_supported[item] |= switches == [Lit::TRUE; 2];
            }
            for item in options.iter().flat_map(|&option| items_of(option)) {
                counts[item] = 0;
            }
        }
        is_supported
    }

    /// Adds a clause that follows from the items by unit propagation.
    fn derive(&mut self, clause: Vec<Lit>) {
        self.tracer.learn(&clause);
        self.formula.clause(clause);
    }
}
