//! Problems for the engine's tests.

use fastrand::Rng;

use crate::matrix::{
    Connection, Cost, Entry, Goal, Item, Link, Literal, MAX_TOTAL_COST, Matrix, OptionId, Problem,
    UNBOUNDED,
};
use crate::search::testing::random_connection;

/// An item and its entries, each with the option in the place of the item.
fn random_column(rng: &mut Rng, options: &[OptionId], home: &[OptionId]) -> (Item, Vec<Entry>) {
    let mut users = rng.choose_multiple(options.iter().copied(), 2 + options.len() / 4);
    if rng.bool() {
        users.truncate(rng.usize(..3));
        users.extend(&home[rng.usize(..2).min(home.len())..]);
        users.sort_unstable();
        users.dedup();
    }
    let users = users.into_iter();
    match rng.u8(..8) {
        0 => (
            Item::EXACTLY_ONCE,
            users.take(2).map(Entry::plain).collect(),
        ),
        1 => (Item::AT_LEAST_ONCE, users.map(Entry::plain).collect()),
        2..=4 => {
            let colours = [0..=0, 0..=2, 1..=3][rng.usize(..3)].clone();
            let entries = users.map(|user| Entry::coloured(user, rng.u32(colours.clone())));
            (Item::Secondary, entries.collect())
        }
        _ => {
            let heaviest = [1, 3, 9][rng.usize(..3)];
            let min = rng.u64(0..=heaviest + 1);
            let max = [min, min + heaviest, 2 * heaviest, UNBOUNDED][rng.usize(..4)];
            let entries = users.map(|user| Entry::weighted(user, rng.u64(1..=heaviest)));
            (Item::Primary { min, max }, entries.collect())
        }
    }
}

/// Runs of options that each share an item, and more items across them.
pub fn random_problem(seed: u64, options: usize, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let all = Vec::from_iter(0..options as OptionId);
    let homes = Vec::from_iter(all.chunks(rng.usize(1..6)));
    let mut columns = Vec::new();
    for home in &homes {
        let max = [1, 1, UNBOUNDED][rng.usize(..3)];
        let min = u64::from(home.len() > 1 && rng.u8(..4) > 0);
        let entries = home.iter().copied().map(Entry::plain);
        if rng.u8(..12) > 0 {
            columns.push((Item::Primary { min, max }, entries.collect()));
        }
    }
    for _ in 0..rng.usize(..=options / 2) {
        let home = homes[rng.usize(..homes.len())];
        columns.push(random_column(&mut rng, &all, home));
    }
    let mut matrix = Matrix::default();
    let mut rows = vec![Vec::new(); options];
    for (item, entries) in columns {
        let item = matrix.add_item(item);
        for entry in entries {
            rows[entry.item as usize].push(entry.on(item));
        }
    }
    let unit = [1, 1, MAX_TOTAL_COST / 512][rng.usize(..3)];
    for row in rows {
        matrix.add_option(row, unit * rng.i128(-4..=9));
    }
    for _ in 0..[0, 0, 1, 2][rng.usize(..4)] {
        matrix.add_connection(random_connection(&mut rng, options));
    }
    let mut settled = || {
        let wanted = [0, 0, 0, 0, 1, 2][rng.usize(..6)];
        rng.choose_multiple(all.iter().copied(), wanted)
    };
    Problem {
        given: settled(),
        forbidden: settled(),
        taken: settled(),
        ..Problem::new(matrix, goal)
    }
}

pub fn small_problem(seed: u64, goal: Goal) -> Problem {
    random_problem(seed, 4 + seed as usize % 7, goal)
}

/// Queens on a board whose edges wrap round. There is a cover only if `n` is prime to 6.
pub fn toroidal_queens(n: u32) -> Problem {
    let mut matrix = Matrix::default();
    for _ in 0..4 * n {
        matrix.add_item(Item::EXACTLY_ONCE);
    }
    for square in 0..n * n {
        let row = square / n;
        let column = square % n;
        let lines = (0..).zip([row, column, row + column, n + row - column]);
        matrix.add_option(lines.map(|(kind, at)| Entry::plain(kind * n + at % n)), 1);
    }
    Problem::new(matrix, Goal::Any)
}

/// The closed tours of a square board: each cell has two steps, and they hang together.
pub fn tours(side: u32) -> Problem {
    let mut matrix = Matrix::default();
    let mut connection = Connection::default();
    for _ in 0..side * side {
        matrix.add_item(Item::Primary { min: 2, max: 2 });
        connection.nodes.push(None);
    }
    for cell in 0..side * side {
        let right = (cell % side + 1 < side).then_some(cell + 1);
        let below = (cell / side + 1 < side).then_some(cell + side);
        for ends in right.into_iter().chain(below).map(|other| [cell, other]) {
            let option = matrix.add_option(ends.map(Entry::plain), 1);
            let chosen = true;
            let when = Some(Literal { option, chosen });
            connection.links.push(Link { ends, when });
        }
    }
    matrix.add_connection(connection);
    Problem::new(matrix, Goal::Any)
}

/// The colourings of a random graph. Each vertex has its own price for any colour but the first.
pub fn colourings(seed: u64, vertices: u32, colours: u32, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut matrix = Matrix::default();
    let mut rows = Vec::new();
    for _ in 0..vertices {
        let entry = Entry::plain(matrix.add_item(Item::EXACTLY_ONCE));
        rows.extend((0..colours).map(|_| vec![entry]));
    }
    for _ in 0..vertices * (2 * colours - 1) / 2 {
        let ends = rng.choose_multiple(0..vertices, 2);
        for colour in 0..colours {
            let entry = Entry::plain(matrix.add_item(Item::Secondary));
            for end in &ends {
                rows[(end * colours + colour) as usize].push(entry);
            }
        }
    }
    for alike in rows.chunks(colours as usize) {
        let price = rng.i128(-3..=5);
        for (colour, row) in alike.iter().enumerate() {
            matrix.add_option(row.iter().copied(), if colour == 0 { 0 } else { price });
        }
    }
    let forbidden = rng.choose_multiple(matrix.options(), (seed % 3 / 2) as usize);
    Problem {
        forbidden,
        ..Problem::new(matrix, goal)
    }
}

/// Jobs shared among machines, whose greatest load is to be least. It is spelt in bits.
/// Also returns the least cost, found by trying every way.
pub fn balancing(seed: u64) -> (Problem, Cost) {
    const MACHINES: usize = 3;
    const BITS: u32 = 6;
    let mut rng = Rng::with_seed(seed);
    let lengths = [(); 6].map(|()| [(); MACHINES].map(|()| rng.u64(1..=10)));
    let ceiling = (1 << BITS) - 1;
    let mut matrix = Matrix::default();
    let max = ceiling;
    let loads = [(); MACHINES].map(|()| matrix.add_item(Item::Primary { min: 0, max }));
    for own in lengths {
        let job = Entry::plain(matrix.add_item(Item::EXACTLY_ONCE));
        for (load, length) in loads.into_iter().zip(own) {
            matrix.add_option([job, Entry::weighted(load, length)], 0);
        }
    }
    // Each bit takes room from every machine, and earns a reward for it.
    let reward = rng.i128(1..=3);
    for bit in 0..BITS {
        let entries = loads.map(|load| Entry::weighted(load, 1 << bit));
        matrix.add_option(entries, -reward << bit);
    }
    let greatest_load = |mut way: usize| {
        let mut totals = [0; MACHINES];
        for own in lengths {
            totals[way % MACHINES] += own[way % MACHINES];
            way /= MACHINES;
        }
        totals.into_iter().fold(0, u64::max)
    };
    let ways = 0..MACHINES.pow(lengths.len() as u32);
    let least = ways.map(greatest_load).fold(ceiling, u64::min);
    let optimum = -reward * Cost::from(ceiling - least);
    (Problem::new(matrix, Goal::MinCost), optimum)
}
