use super::formula::{Formula, Lit};
use super::{encode, sums, variable};
use crate::matrix::{Goal, UNBOUNDED};
use crate::search::testing::{brute_force, random_problem};

/// Whether the formula has a model with these values of its first variables. Propagation must
/// settle that and every other variable, so there cannot be two.
fn has_model(formula: &Formula, first: impl Iterator<Item = bool>) -> bool {
    let mut values = Vec::from_iter([None].into_iter().chain(first.map(Some)));
    values.resize(formula.variables as usize + 1, None);
    // Each gate comes after its inputs, so one pass is enough.
    for clause in formula.clauses() {
        let value = |literal: Lit| Some(values[literal.unsigned_abs() as usize]? == (literal > 0));
        let mut open = clause.iter().filter(|&&it| value(it) != Some(false));
        match (open.next(), open.next()) {
            (None, _) => return false,
            (Some(&only), None) => values[only.unsigned_abs() as usize] = Some(only > 0),
            _ => {}
        }
    }
    assert!(values[1..].iter().all(Option::is_some));
    let holds = |literal: &Lit| values[literal.unsigned_abs() as usize] == Some(*literal > 0);
    formula.clauses().all(|clause| clause.iter().any(holds))
}

fn bounded(weights: &[u64], min: u64, max: u64) -> Formula {
    let mut formula = Formula::new(weights.len());
    let terms = (0..).map(variable).zip(weights.iter().copied());
    sums::between(&mut formula, terms.collect(), min, max);
    formula
}

#[test]
fn there_is_one_model_for_each_cover() {
    for seed in 0..300 {
        let mut problem = random_problem(seed, Goal::Any);
        problem.taken.clear();
        let formula = encode(&problem);
        let options = problem.matrix.options();
        let mut models = Vec::new();
        for set in 0..1u32 << options.len() {
            let is_chosen = |option: &u32| set >> option & 1 == 1;
            if has_model(&formula, options.clone().map(|option| is_chosen(&option))) {
                models.push(Vec::from_iter(options.clone().filter(is_chosen)));
            }
        }
        models.sort();
        assert_eq!(models, brute_force(&problem), "seed {seed}");
    }
}

#[test]
fn counters_and_adders_hold_exactly_within_their_bounds() {
    for seed in 0..120 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let heaviest = [1, 1, 5, 1 << 50][rng.usize(..4)];
        let count = [3, 14, 40, 130][rng.usize(..4)];
        let weights = Vec::from_iter((0..count).map(|_| rng.u64(1..=heaviest)));
        let share = rng.u8(..);
        let mut chosen = Vec::from_iter(weights.iter().map(|_| rng.u8(..) < share));
        let sum = |chosen: &[bool]| -> u64 {
            let terms = weights.iter().zip(chosen);
            terms
                .map(|(weight, &is_in)| weight * u64::from(is_in))
                .sum()
        };
        let min = [0, sum(&chosen), sum(&chosen) + 1][rng.usize(..3)];
        let max = [sum(&chosen), min + 1, UNBOUNDED][rng.usize(..3)];
        let formula = bounded(&weights, min, max);
        assert!(formula.variables < 700 * count as Lit, "seed {seed}");
        for _ in 0..6 {
            let holds = (min..=max).contains(&sum(&chosen));
            assert_eq!(
                has_model(&formula, chosen.iter().copied()),
                holds,
                "seed {seed}"
            );
            chosen[rng.usize(..count)] ^= true;
        }
    }
}

#[test]
fn a_bound_that_is_a_clause_is_written_as_one() {
    let only_clause = |formula: Formula| {
        assert_eq!(formula.variables, 5);
        Vec::from_iter(formula.clauses()).concat()
    };
    assert_eq!(only_clause(bounded(&[1; 5], 0, 4)), [-1, -2, -3, -4, -5]);
    assert_eq!(
        only_clause(bounded(&[2, 3, 4, 5, 6], 0, 18)),
        [-1, -2, -3, -4, -5]
    );
    assert_eq!(
        only_clause(bounded(&[2, 3, 4, 5, 6], 2, 20)),
        [1, 2, 3, 4, 5]
    );
}

#[test]
fn a_counter_grows_with_the_nearer_end_of_its_range() {
    for (min, max, per_term) in [(0, 3, 5), (0, 997, 5), (998, 1000, 5), (500, 500, 4)] {
        let formula = bounded(&[1; 1000], min, max);
        assert!(formula.variables <= per_term * 1000, "{min}..{max}");
    }
}
