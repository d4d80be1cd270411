//! The simplex only proposes, so a fault in it would show nowhere else but in the time.

use std::sync::Arc;

use fastrand::Rng;

use super::{Outcome, Simplex};
use crate::control::{Budget, Control};
use crate::matrix::{Lists, Tag};
use crate::search::linear::{Domain, LinearForm};
use crate::search::optimise::certificate::{Certificate, Scale};

const TOLERANCE: f64 = 1e-3;

fn random_form(rng: &mut Rng) -> LinearForm {
    let items = rng.u32(1..25);
    let heaviest = [1, 1, 6][rng.usize(..3)];
    let mut items_of = Lists::default();
    for _ in 0..rng.u32(items..4 * items) {
        for item in 0..items {
            if rng.u32(..items) < 4 {
                items_of.add(item, Tag::weighted(rng.u64(1..=heaviest)));
            }
        }
        items_of.close();
    }
    let range = |_| {
        let min = rng.i64(0..=heaviest as i64);
        (min, [min, min + 2, i64::MAX, i64::MAX][rng.usize(..4)])
    };
    let ranges = Vec::from_iter((0..items).map(range));
    let costs = (0..items_of.len()).map(|_| rng.i128(-3..20)).collect();
    LinearForm::new(costs, &ranges, items_of)
}

fn solve(simplex: &mut Simplex, domain: &Domain) -> Outcome {
    let control = Control::default();
    let mut budget = Budget::unlimited(&control);
    simplex.load(domain, &mut budget);
    simplex.solve(f64::INFINITY, &mut 10_000, &mut budget)
}

/// By duality, a feasible usage and prices of the same value are both optimal.
fn assert_optimal(simplex: &Simplex, form: &LinearForm, domain: &Domain, seed: u64) {
    let usage = simplex.usage();
    let prices = simplex.prices();
    let mut primal = 0.0;
    let mut dual = 0.0;
    for (item, demand) in (0..).zip(&form.demands) {
        let total = form.options_of.dot(item, &usage);
        assert!(
            total > demand.min as f64 - TOLERANCE && total < demand.max as f64 + TOLERANCE,
            "seed {seed}"
        );
        let price = prices[item as usize];
        dual += price * if price > 0.0 { demand.min } else { demand.max } as f64;
    }
    for (option, &used) in (0..).zip(&usage) {
        let [least, most] = domain
            .value(option)
            .map_or([0.0, 1.0], |it| [f64::from(it); 2]);
        assert!(
            used > least - TOLERANCE && used < most + TOLERANCE,
            "seed {seed}"
        );
        let reduced = form.cost(option) as f64 - form.items_of.dot(option, &prices);
        primal += used * form.cost(option) as f64;
        dual += reduced * if reduced > 0.0 { least } else { most };
    }
    assert!(
        (primal - dual).abs() < 10.0 * TOLERANCE,
        "seed {seed}: {primal} and {dual}"
    );
}

#[test]
fn each_outcome_comes_with_its_proof_as_options_are_settled() {
    let mut optima = 0;
    let mut rays = 0;
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let form = Arc::new(random_form(&mut rng));
        if form.demands.iter().any(|demand| demand.min > demand.max) {
            continue;
        }
        let mut domain = Domain::new(&form);
        let mut simplex = Simplex::new(form.clone(), Scale::new(&form));
        for option in form.options().take(8) {
            match solve(&mut simplex, &domain) {
                Outcome::Optimal => assert_optimal(&simplex, &form, &domain, seed),
                Outcome::Infeasible(ray) => {
                    assert!(Certificate::refutes(&form, &domain, &ray), "seed {seed}");
                    rays += 1;
                    break;
                }
                other => panic!("seed {seed}: {other:?}"),
            }
            optima += 1;
            domain.set(&form, (option, rng.bool())).unwrap();
        }
    }
    assert!(optima > 500 && rays > 50, "{optima} and {rays}");
}

#[test]
fn an_odd_cycle_is_covered_by_halves() {
    let mut items_of = Lists::default();
    (0..5).for_each(|item| items_of.push([item, (item + 1) % 5]));
    let form = Arc::new(LinearForm::new(vec![2; 5], &[(1, i64::MAX); 5], items_of));
    let mut simplex = Simplex::new(form.clone(), Scale::new(&form));
    assert_eq!(solve(&mut simplex, &Domain::new(&form)), Outcome::Optimal);
    assert!((simplex.objective() - 5.0).abs() < TOLERANCE);
    assert!(
        simplex
            .usage()
            .iter()
            .all(|used| (used - 0.5).abs() < TOLERANCE)
    );
}
