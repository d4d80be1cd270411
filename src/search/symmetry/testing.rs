//! Small symmetric problems, and their symmetries found by trying permutations of the options.

use fastrand::Rng;

use super::Images;
use crate::matrix::{Cost, Entry, Goal, Item, Matrix, OptionId, Problem, UNBOUNDED};

const MOST_OPTIONS: usize = 12;

type Row = (Vec<Entry>, Cost);

fn random_kind(rng: &mut Rng) -> Item {
    let bounds = [
        (1, 1),
        (1, 1),
        (1, UNBOUNDED),
        (0, 1),
        (0, 2),
        (1, 3),
        (2, 2),
    ];
    let (min, max) = bounds[rng.usize(..bounds.len())];
    Item::Primary { min, max }
}

/// A few options with their images under some permutations of the items and colours. Some of
/// the problems are then spoilt a little, or get twin options.
pub fn symmetric_problem(seed: u64, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut matrix = Matrix::default();
    let mut kinds = vec![random_kind(&mut rng)];
    let others = [random_kind(&mut rng), Item::Secondary];
    kinds.extend(others.into_iter().filter(|_| rng.bool()));
    let family = |kind| Vec::from_iter((0..rng.u8(1..5)).map(|_| matrix.add_item(kind)));
    let families = Vec::from_iter(kinds.into_iter().map(family));
    let mut rows = symmetric_rows(&matrix, &families, &mut rng);
    if let Some((entries, cost)) = rng.choice(&mut rows) {
        match seed % 9 {
            0 => *cost += 1,
            1 => _ = entries.pop(),
            _ => {}
        }
    }
    let twins = if seed.is_multiple_of(5) {
        rng.usize(1..6)
    } else {
        0
    };
    let twins = twins.min(rows.len()).min(MOST_OPTIONS - rows.len());
    rows.extend_from_within(..twins);
    rng.shuffle(&mut rows);
    for (entries, cost) in rows {
        matrix.add_option(entries, cost);
    }
    sometimes_settled(matrix, goal, &mut rng)
}

/// Pieces for a short ring of cells, some of which are identical, or nearly so.
pub fn with_identical_pieces(seed: u64, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut matrix = Matrix::default();
    let ring = rng.u32(3..5);
    let cell = [Item::Secondary, Item::EXACTLY_ONCE, random_kind(&mut rng)][rng.usize(..3)];
    (0..ring).for_each(|_| _ = matrix.add_item(cell));
    let kinds = [random_kind(&mut rng), Item::EXACTLY_ONCE];
    for _ in 0..MOST_OPTIONS as u32 / ring {
        let piece = matrix.add_item(kinds[rng.usize(..4).min(1)]);
        let length = 1 + rng.u32(..5) / 3;
        for first in 0..ring {
            let cells = (first..first + length).map(|cell| cell % ring);
            let cost = 1 + Cost::from(first == 0 && seed.is_multiple_of(3));
            matrix.add_option(cells.chain([piece]).map(Entry::plain), cost);
        }
    }
    sometimes_settled(matrix, goal, &mut rng)
}

fn sometimes_settled(matrix: Matrix, goal: Goal, rng: &mut Rng) -> Problem {
    let options = matrix.options();
    let mut settled = || Vec::from_iter(rng.choice(options.clone()).filter(|_| rng.u8(..8) == 0));
    Problem {
        given: settled(),
        forbidden: settled(),
        ..Problem::new(matrix, goal)
    }
}

fn symmetric_rows(matrix: &Matrix, families: &[Vec<u32>], rng: &mut Rng) -> Vec<Row> {
    let mut shuffled = || {
        let mut families = families.to_vec();
        families.iter_mut().for_each(|family| rng.shuffle(family));
        (families.concat(), rng.bool())
    };
    let generators = [shuffled(), shuffled()];
    let heaviest = if rng.u8(..4) == 0 { 2 } else { 1 };
    let mut rows = Vec::new();
    for _ in 0..8 {
        let items = 0..matrix.item_count() as u32;
        let mut items = rng.choose_multiple(items, 3);
        rng.shuffle(&mut items);
        items.truncate(rng.usize(1..4));
        items.sort_unstable();
        let entry = |item| match matrix.item(item) {
            Item::Secondary => Entry::coloured(item, rng.u32(..3)),
            Item::Primary { .. } => Entry::weighted(item, rng.u64(1..=heaviest)),
        };
        let mut orbit = vec![Vec::from_iter(items.into_iter().map(entry))];
        let mut at = 0;
        while let Some(row) = orbit.get(at).cloned() {
            for (items, swaps_colours) in &generators {
                let moved = |entry: &Entry| match (matrix.item(entry.item), swaps_colours) {
                    (Item::Secondary, true) => {
                        Entry::coloured(items[entry.item as usize], (3 - entry.colour()) % 3)
                    }
                    _ => entry.on(items[entry.item as usize]),
                };
                let mut image = Vec::from_iter(row.iter().map(moved));
                image.sort_unstable();
                if !orbit.contains(&image) {
                    orbit.push(image);
                }
            }
            at += 1;
        }
        let cost = rng.i128(0..3);
        if rows.len() + orbit.len() <= MOST_OPTIONS {
            rows.extend(orbit.into_iter().map(|entries| (entries, cost)));
        }
    }
    rows
}

/// Each item's kind and its uses by these options, whatever the names of the items and colours.
fn columns(matrix: &Matrix, options: &[OptionId]) -> Vec<Vec<u64>> {
    let column = |(item, &kind): (u32, &Item)| {
        let entry = |&option: &OptionId| matrix.entries(option).find(|it| it.item == item);
        let entries = Vec::from_iter(options.iter().map(entry));
        let first_like = |entry| entries.iter().position(|&it| it == Some(entry)).unwrap() as u64;
        let uses = entries.iter().map(|&entry| match (entry, kind) {
            (None, _) => 0,
            (Some(entry), Item::Secondary) if entry.colour() > 0 => 2 + first_like(entry),
            (Some(entry), _) => entry.weight(),
        });
        match kind {
            Item::Primary { min, max } => uses.chain([min, max]).collect(),
            Item::Secondary => uses.collect(),
        }
    };
    let mut columns: Vec<Vec<u64>> = (0..).zip(matrix.items()).map(column).collect();
    columns.sort();
    columns
}

/// Every symmetry, straight from the definition. `None` if there are more than `most`.
pub fn symmetries(problem: &Problem, most: usize) -> Option<Vec<Images>> {
    let matrix = &*problem.matrix;
    let options = Vec::from_iter(
        matrix
            .options()
            .filter(|it| !problem.forbidden.contains(it)),
    );
    let role = |option: OptionId| (matrix.cost(option), problem.given.contains(&option));
    let mut partial = vec![Vec::new()];
    for (at, &option) in options.iter().enumerate() {
        let wanted = columns(matrix, &options[..=at]);
        let mut longer = Vec::new();
        for images in &partial {
            let free = options.iter().filter(|&it| !images.contains(it));
            let alike = free.filter(|&&image| role(image) == role(option));
            let extended = alike.map(|&image| [&images[..], &[image]].concat());
            longer.extend(extended.filter(|images| columns(matrix, images) == wanted));
        }
        partial = Some(longer).filter(|longer| longer.len() <= most)?;
    }
    let whole = |images: Vec<OptionId>| {
        let place = |option| options.binary_search(&option);
        let image = |option| place(option).map_or(option, |at| images[at]);
        matrix.options().map(image).collect()
    };
    Some(partial.into_iter().map(whole).collect())
}

/// The least image of a set, which names its class.
pub fn class_of(options: &[OptionId], symmetries: &[Images]) -> Vec<OptionId> {
    let image = |images: &Images| {
        let mut image = Vec::from_iter(options.iter().map(|&option| images[option as usize]));
        image.sort_unstable();
        image
    };
    symmetries.iter().map(image).min().unwrap()
}
