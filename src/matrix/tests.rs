//! The verifier judges every other test, so its own cases are worked out by hand.

use super::*;

const HOURS: ItemId = 0;
const TASK: ItemId = 1;
const ROOM: ItemId = 2;

fn problem(goal: Goal) -> Problem {
    let mut matrix = Matrix::default();
    matrix.add_item(Item::Primary { min: 3, max: 5 });
    matrix.add_item(Item::AT_LEAST_ONCE);
    matrix.add_item(Item::Secondary);
    let task = Entry::plain(TASK);
    matrix.add_option([Entry::weighted(HOURS, 3), Entry::coloured(ROOM, 1)], 4);
    matrix.add_option([task, Entry::coloured(ROOM, 1)], 1);
    matrix.add_option([task, Entry::coloured(ROOM, 2)], 1);
    matrix.add_option([task, Entry::plain(ROOM)], 1);
    matrix.add_option([task, Entry::weighted(HOURS, 2)], -2);
    matrix.add_option([Entry::weighted(HOURS, 4)], 7);
    matrix.add_option([Entry::coloured(ROOM, 1)], 0);
    matrix.add_option([task, Entry::plain(ROOM)], 1);
    Problem::new(matrix, goal)
}

fn faults(problem: &Problem, chosen: &[OptionId]) -> Vec<Fault> {
    Verifier::default().cover_faults(problem, chosen).to_vec()
}

#[test]
fn bounds_hold_at_both_ends() {
    let problem = problem(Goal::Any);
    assert_eq!(faults(&problem, &[0, 1]), []);
    assert_eq!(faults(&problem, &[4, 0]), []);
    assert_eq!(
        faults(&problem, &[4]),
        [Fault::TooLittle {
            item: HOURS,
            total: 2
        }]
    );
    assert_eq!(
        faults(&problem, &[4, 5]),
        [Fault::TooMuch {
            item: HOURS,
            total: 6
        }]
    );
    assert_eq!(
        faults(&problem, &[5]),
        [Fault::TooLittle {
            item: TASK,
            total: 0
        }]
    );
}

#[test]
fn a_secondary_item_is_shared_only_in_one_colour() {
    let problem = problem(Goal::Any);
    for chosen in [&[0, 2][..], &[0, 3], &[3, 0], &[5, 3, 7], &[0, 2, 1]] {
        assert_eq!(
            faults(&problem, chosen),
            [Fault::Clash { item: ROOM }],
            "{chosen:?}"
        );
    }
    assert_eq!(faults(&problem, &[5, 3]), []);
}

#[test]
fn options_are_real_distinct_and_as_settled() {
    let mut problem = problem(Goal::Any);
    assert_eq!(faults(&problem, &[0, 8]), [Fault::NoSuchOption(8)]);
    assert_eq!(faults(&problem, &[0, 1, 1]), [Fault::ChosenTwice(1)]);
    assert_eq!(faults(&problem, &[0, 1, 6]), [Fault::NoPrimaryItem(6)]);
    problem.given = vec![6];
    assert_eq!(faults(&problem, &[0, 1, 6]), []);
    assert_eq!(faults(&problem, &[0, 1]), [Fault::GivenMissing(6)]);
    problem.taken = vec![4];
    problem.forbidden = vec![1];
    assert_eq!(
        faults(&problem, &[0, 1, 6]),
        [Fault::GivenMissing(4), Fault::Forbidden(1)]
    );
}

#[test]
fn goals_are_judged_and_one_verdict_leaves_no_trace_on_the_next() {
    let mut verifier = Verifier::default();
    let mut irredundant = problem(Goal::Irredundant);
    assert_eq!(
        verifier.verify(&irredundant, &[0, 1, 4]),
        Err(Fault::Redundant(1))
    );
    assert_eq!(verifier.verify(&irredundant, &[0, 4]), Ok(()));
    irredundant.given = vec![1, 4];
    assert_eq!(verifier.verify(&irredundant, &[0, 1, 4]), Ok(()));
    let mut cheapest = problem(Goal::MinCost);
    cheapest.optimum = Some(2);
    assert_eq!(
        verifier.verify(&cheapest, &[0, 1]),
        Err(Fault::WrongCost(5))
    );
    assert_eq!(verifier.verify(&cheapest, &[0, 4]), Ok(()));
}

#[test]
fn a_link_counts_only_between_present_nodes() {
    let when = |option, chosen| Some(Literal { option, chosen });
    let mut matrix = Matrix::default();
    for _ in 0..3 {
        let item = matrix.add_item(Item::Primary { min: 0, max: 1 });
        matrix.add_option([Entry::plain(item)], 1);
    }
    let link = |ends, when| Link { ends, when };
    matrix.add_connection(Connection {
        guard: when(2, false),
        nodes: vec![None, when(0, true), None],
        links: vec![
            link([0, 1], None),
            link([2, 1], None),
            link([0, 2], when(1, true)),
        ],
    });
    let problem = Problem::new(matrix, Goal::Any);
    assert_eq!(faults(&problem, &[]), [Fault::Disconnected(0)]);
    for chosen in [[0], [1], [2]] {
        assert_eq!(faults(&problem, &chosen), []);
    }
}

#[test]
fn long_lists_are_transposed_in_order() {
    let width = 40_000;
    let mut lists = Lists::default();
    for step in [7, 3, 9_000, 5] {
        for id in (0..width).step_by(step) {
            lists.add(id, Tag::weighted(u64::from(id % 3 + 1)));
        }
        lists.close();
    }
    let transposed = lists.transposed(width as usize);
    assert!(transposed.iter().all(|ids| ids.is_sorted()));
    assert_eq!(transposed.transposed(lists.len()), lists);
}

#[test]
fn lists_keep_tags_of_any_width_however_they_are_moved() {
    let entries = |lists: &Lists| {
        let ids = 0..lists.len() as u32;
        Vec::from_iter(ids.map(|list| Vec::from_iter(lists.weights(list))))
    };
    for weight in [1, 2, 255, 256, 1 << 40] {
        let mut lists = Lists::default();
        lists.push([1]);
        lists.add(0, Tag::weighted(7));
        lists.add(1, Tag::weighted(weight as u64));
        lists.close();
        lists.push([0]);
        let moved = [vec![(0, 7), (1, weight)], vec![(0, 1)], vec![(1, 1)]];
        assert_eq!(entries(&lists.moved_to(&[2, 0, 1])), moved);
        assert_eq!(lists.transposed(2).transposed(3), lists);
        let mut heads = Lists::default();
        heads.add(4, Tag::weighted(3));
        heads.close();
        let joined = [vec![(4, 3), (6, 7), (7, 1)], vec![(5, 1), (6, weight)]];
        assert_eq!(entries(&lists.transposed_after(&heads, 2, 5)), joined);
    }
}
