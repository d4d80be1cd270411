use super::*;
use crate::matrix::{Entry, Goal, Item, Matrix};
use crate::search::testing::{brute_force, random_problem};

const THOROUGH: u64 = 5_000_000;

fn plain(items: &[Item], options: impl IntoIterator<Item = Vec<u32>>) -> Problem {
    let mut matrix = Matrix::default();
    for &item in items {
        matrix.add_item(item);
    }
    for option in options {
        matrix.add_option(option.into_iter().map(Entry::plain), 1);
    }
    Problem::new(matrix, Goal::Any)
}

/// A square board without its holes, under every turn and mirror image of one piece.
fn tiling(side: i32, holes: &[(i32, i32)], piece: &[(i32, i32)]) -> Problem {
    let board = (0..side).flat_map(|row| (0..side).map(move |column| (row, column)));
    let cells: Vec<(i32, i32)> = board.filter(|cell| !holes.contains(cell)).collect();
    let mut options = std::collections::BTreeSet::new();
    for &(row, column) in &cells {
        for turn in 0..8 {
            let place = |&(down, across): &(i32, i32)| {
                let (down, across) = if turn & 4 == 0 {
                    (down, across)
                } else {
                    (across, down)
                };
                let cell = (
                    row + down * (1 - (turn & 2)),
                    column + across * (1 - 2 * (turn & 1)),
                );
                cells.binary_search(&cell).ok().map(|at| at as u32)
            };
            if let Some(mut option) = piece.iter().map(place).collect::<Option<Vec<_>>>() {
                option.sort_unstable();
                options.insert(option);
            }
        }
    }
    plain(&vec![Item::EXACTLY_ONCE; cells.len()], options)
}

fn langford(pairs: u32) -> Problem {
    let places = |pair: u32| (0..2 * pairs - pair - 2).map(move |at| (pair, pairs + at));
    let options = (0..pairs)
        .flat_map(places)
        .map(|(pair, at)| vec![pair, at, at + pair + 2]);
    plain(&vec![Item::EXACTLY_ONCE; 3 * pairs as usize], options)
}

/// The floors' and the ceilings' totals.
fn sides(argument: Option<Argument>) -> (u64, u64) {
    let Argument { terms, conclusion } = argument.unwrap();
    assert!(matches!(conclusion, Conclusion::Shortage { .. }));
    let side = |sign| {
        terms
            .iter()
            .filter(move |term| term.factor.signum() == sign)
    };
    let floors = side(1).map(|term| term.min).sum();
    let ceilings = side(-1).map(|term| term.max).sum();
    (floors, ceilings)
}

fn modulus(argument: Option<Argument>) -> u128 {
    match argument.unwrap().conclusion {
        Conclusion::Remainder { modulus } => modulus,
        other => panic!("no remainder: {other:?}"),
    }
}

#[test]
fn never_refutes_a_problem_that_has_a_cover() {
    let control = Control::default();
    let mut unsolvable = 0;
    let mut refuted = 0;
    for seed in 0..4000 {
        let problem = random_problem(seed, Goal::Any);
        if System::new(&problem).is_none() {
            continue;
        }
        let argument = quick(&problem, &control);
        let plain = plainest(&problem, &control, 100_000, &|item| (item as usize % 3, 1));
        if argument.is_some() || plain.is_some() || seed % 4 == 0 {
            let covers = brute_force(&problem);
            let is_sound = covers.is_empty() || (argument.is_none() && plain.is_none());
            assert!(is_sound, "seed {seed}: {argument:?} {plain:?}");
            unsolvable += usize::from(covers.is_empty() && seed % 4 == 0);
            refuted += usize::from(argument.is_some() && seed % 4 == 0);
        }
    }
    assert!(refuted * 10 > unsolvable * 8, "{refuted} of {unsolvable}");
}

#[test]
fn finds_a_hall_set_among_items_with_room_to_spare() {
    // Guests 0 to 20 accept only seats 0 to 19. The other 39 sit anywhere, and there are 80 seats.
    let items = [vec![Item::EXACTLY_ONCE; 60], vec![Item::Secondary; 80]].concat();
    let seats =
        |guest: u32| (0..if guest <= 20 { 20 } else { 80 }).map(move |seat| vec![guest, 60 + seat]);
    let problem = plain(&items, (0..60).flat_map(seats));
    let argument = within(&problem, &Control::default(), THOROUGH);
    assert_eq!(sides(argument), (21, 20));
}

#[test]
fn counts_the_two_colours_of_a_board() {
    let problem = tiling(60, &[(0, 0), (59, 59)], &[(0, 0), (0, 1)]);
    assert_eq!(sides(quick(&problem, &Control::default())), (1800, 1798));
}

#[test]
fn weighs_hours_needed_against_hours_available() {
    let hours = |ceiling: u64, lengths: [u64; 2]| {
        let mut matrix = Matrix::default();
        for _ in 0..20 {
            matrix.add_item(Item::Primary {
                min: 0,
                max: ceiling,
            });
        }
        for day in 0..30 {
            let duty = matrix.add_item(Item::Primary { min: 4, max: 4 });
            for person in 0..20 {
                let entries = [
                    Entry::plain(duty),
                    Entry::weighted(person, lengths[day % 2]),
                ];
                matrix.add_option(entries, 1);
            }
        }
        quick(&Problem::new(matrix, Goal::Any), &Control::default())
    };
    assert_eq!(sides(hours(44, [7, 8])), (120, 880));
    assert_eq!(hours(45, [7, 8]), None);
    // The hours add up, but a sixth shift fits nobody.
    assert_eq!(sides(hours(47, [8, 8])), (120, 800));
    assert_eq!(sides(hours(599, [100, 101])), (120, 11980));
}

#[test]
fn finds_remainders() {
    let control = Control::default();
    assert_eq!(modulus(quick(&langford(13), &control)), 2);
    assert_eq!(quick(&langford(12), &control), None);
    let corner = [(0, 0), (0, 1), (1, 0)];
    assert_eq!(modulus(quick(&tiling(40, &[], &corner), &control)), 3);
    let ell = [(0, 0), (0, 1), (0, 2), (1, 0)];
    assert_eq!(
        modulus(within(&tiling(10, &[], &ell), &control, THOROUGH)),
        4
    );
    assert_eq!(within(&tiling(8, &[], &ell), &control, THOROUGH), None);
}

#[test]
fn finds_colourings_for_long_pieces() {
    let control = Control::default();
    let bar = |length: i32| (0..length).map(|at| (0, at)).collect::<Vec<_>>();
    assert!(within(&tiling(20, &[(0, 0)], &bar(3)), &control, THOROUGH).is_some());
    assert!(within(&tiling(18, &[], &bar(4)), &control, THOROUGH).is_some());
    assert_eq!(
        within(&tiling(8, &[(2, 2)], &bar(3)), &control, THOROUGH),
        None
    );
}

fn quick(problem: &Problem, control: &Control) -> Option<Argument> {
    within(
        problem,
        control,
        100_000 + 4 * problem.matrix.entry_count() as u64,
    )
}
