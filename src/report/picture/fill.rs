//! Colours for pieces and irregular regions, and names by which to follow the pieces of a solid.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::canvas::{Canvas, Cell, Region};
use super::keys::letters;

/// Light enough for black text: each as a terminal's colour number and for print.
const PALETTE: [(u8, &str); 12] = [
    (217, "#f6a9a3"),
    (153, "#a8cff2"),
    (229, "#fbec9a"),
    (151, "#abdba9"),
    (183, "#d2b6ee"),
    (216, "#fbc48d"),
    (116, "#94dbd5"),
    (218, "#f8bfdd"),
    (186, "#d4e38a"),
    (147, "#adb2ee"),
    (180, "#dcc0a0"),
    (252, "#d3d8dd"),
];
/// A terminal's other light colours, each as far as can be from those before it.
const RESERVE: [u8; 49] = [
    103, 213, 120, 105, 123, 108, 138, 176, 193, 158, 210, 110, 104, 109, 111, 114, 121, 139, 140,
    141, 144, 156, 159, 174, 175, 177, 195, 212, 225, 230, 194, 122, 219, 211, 115, 157, 117, 150,
    189, 223, 192, 187, 152, 228, 224, 182, 146, 181, 222,
];
const ALL: usize = PALETTE.len() + RESERVE.len();

/// A place in the palette, or past it in the reserve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fill(usize);

impl Fill {
    pub fn of_palette(place: usize) -> Self {
        Self(place % PALETTE.len())
    }

    pub fn for_terminal(self) -> u8 {
        match self.0.checked_sub(PALETTE.len()) {
            None => PALETTE[self.0].0,
            Some(past) => RESERVE[past % RESERVE.len()],
        }
    }

    /// The reserve is used again and again, a little darker each time.
    pub fn for_print(self) -> Cow<'static, str> {
        let Some(past) = self.0.checked_sub(PALETTE.len()) else {
            return PALETTE[self.0].1.into();
        };
        // A terminal's colours from 16 on are a cube of side 6. Print takes them paler.
        let cube = usize::from(self.for_terminal() - 16);
        let darker = past / RESERVE.len();
        let level = |place: usize| (105 + 30 * (cube / place % 6)).saturating_sub(darker);
        format!("#{:02x}{:02x}{:02x}", level(36), level(6), level(1)).into()
    }

    pub fn letter(self) -> char {
        letters().nth(self.0).unwrap_or('#')
    }
}

/// A region, as it is first met in reading order.
struct Part<'a> {
    /// Only a piece has one.
    name: Cow<'a, str>,
    layer: usize,
    spans_layers: bool,
    touches: Vec<Region>,
}

/// The pieces and named regions of a canvas.
pub struct Parts<'a> {
    canvas: &'a Canvas,
    parts: IndexMap<Region, Part<'a>>,
    is_solid: bool,
}

impl<'a> Parts<'a> {
    pub fn of(canvas: &'a Canvas) -> Self {
        let mut parts = IndexMap::<Region, Part>::new();
        // On a ruled grid the walls say it all, and beside shades a colour would look like one.
        let wants_named = !canvas.is_ruled() && canvas.overlay.shades.is_empty();
        for (at, &cell @ Cell { region, .. }) in canvas.cells.iter().enumerate() {
            if !(region.is_piece() || wants_named && matches!(region, Region::Named(_))) {
                continue;
            }
            let [layer, ..] = canvas.position(at);
            let part = parts.entry(region).or_insert_with(|| Part {
                name: match region.is_piece() {
                    true => canvas.text(cell, ","),
                    false => "".into(),
                },
                layer,
                spans_layers: false,
                touches: Vec::new(),
            });
            part.spans_layers |= part.layer != layer;
            let touching = canvas.around(at).map(|side| canvas.cells[side].region);
            part.touches
                .extend(touching.filter(|&other| other != region));
        }
        Self {
            canvas,
            is_solid: parts.values().any(|part| part.spans_layers),
            parts,
        }
    }

    /// Regions that touch never share a fill. A named piece keeps its own from one solution to the
    /// next, unless a neighbour has it. In a solid, each has its own for as long as they last.
    pub fn fills(&self) -> FxHashMap<Region, Fill> {
        let key = |at: usize| (&self.parts[at].name, if self.is_solid { at } else { 0 });
        let mut keys = Vec::from_iter((0..self.parts.len()).map(key));
        keys.sort_unstable();
        keys.dedup();
        let usual = if self.is_solid { ALL } else { PALETTE.len() };
        let mut fills = FxHashMap::default();
        for (at, (&region, part)) in self.parts.iter().enumerate() {
            let taken = part.touches.iter().filter_map(|other| fills.get(other));
            let taken = FxHashSet::<Fill>::from_iter(taken.copied());
            let preferred = keys.binary_search(&key(at)).unwrap_or_default();
            let choices = (0..usual).map(|step| (preferred + step) % usual);
            let free = (choices.chain(usual..).map(Fill)).find(|fill| !taken.contains(fill));
            fills.extend(free.map(|fill| (region, fill)));
        }
        fills
    }

    /// In a solid, pieces that share a name, or have none, are numbered. Gives each one's name.
    pub fn numbered(&self) -> FxHashMap<Region, String> {
        let mut namesakes = FxHashMap::<&str, Vec<Region>>::default();
        for (&region, part) in self.parts.iter().filter(|_| self.is_solid) {
            if region.is_piece() {
                namesakes.entry(&part.name).or_default().push(region);
            }
        }
        let mut names = FxHashMap::default();
        for (name, pieces) in namesakes {
            if pieces.len() == 1 && !name.is_empty() {
                continue;
            }
            let ends_in_digit = name.ends_with(|last: char| last.is_ascii_digit());
            let gap = if ends_in_digit { "." } else { "" };
            let number = |(piece, k)| (piece, format!("{name}{gap}{k}"));
            names.extend(pieces.into_iter().zip(1..).map(number));
        }
        // A piece whose cells say different things keeps them.
        for &cell in &self.canvas.cells {
            if names.contains_key(&cell.region)
                && self.parts[&cell.region].name != self.canvas.text(cell, ",")
            {
                names.remove(&cell.region);
            }
        }
        names
    }
}
