//! The best cover under a cost goal, its proof, and all the covers that tie with it.

mod branching;
mod certificate;
mod construct;
mod contest;
mod domain;
mod dominance;
mod encode;
mod excerpt;
mod linear_tree;
mod meter;
mod neighbourhood;
mod priced_tree;
mod program;
mod reduce;
mod relax;
mod simplex;
mod ties;
mod tree;
mod tuning;
mod weighting;

use std::ops::ControlFlow;

use num_bigint::BigUint;
pub use tuning::Reductions;

use self::contest::Contest;
use self::domain::Domain;
use self::encode::Encoding;
use self::excerpt::Excerpt;
use self::reduce::{Keep, reduce};
use super::residual::Residual;
use super::{Best, Settings, Suffices, Visitor, parts, refute};
use crate::control::Stop;
use crate::matrix::{Cost, Goal, Matrix, OptionId, Problem};

pub fn best(problem: &Problem, settings: &Settings, suffices: &Suffices) -> Best {
    let Some(residual) = Residual::new(problem) else {
        return Best::default();
    };
    let fixed = problem.matrix.total_cost(&residual.fixed);
    let best = best_of(&residual.matrix, problem.goal, fixed, settings, suffices);
    Best {
        cover: best.cover.map(|cover| residual.lift(&cover)),
        ..best
    }
}

/// The best cover of a residual's matrix. Bounds, and costs in the progress, include `fixed`.
fn best_of(
    matrix: &Matrix,
    goal: Goal,
    fixed: Cost,
    settings: &Settings,
    suffices: &Suffices,
) -> Best {
    let (control, sign) = (&settings.control, goal.sign());
    control.progress().engine = "branch and bound";
    let encoding = Encoding::new(matrix, sign);
    let Ok(rest) = reduce(
        &encoding.program,
        Domain::new(&encoding.program),
        Keep::One,
        settings.tuning.reductions,
        control,
    ) else {
        return Best::default();
    };
    if rest
        .program
        .demands
        .iter()
        .any(|demand| demand.min > demand.max)
    {
        return Best::default();
    }
    let parts = if settings.tuning.parts {
        Excerpt::parts(&rest.program)
    } else {
        vec![Excerpt::whole(&rest.program)]
    };
    let mut contests = Vec::from_iter(
        parts
            .iter()
            .map(|part| Contest::new(part.program.clone(), None, settings.seed)),
    );
    let total = |costs: Cost| fixed + sign * (rest.offset + costs);
    let (mut doubt, nodes) = (refute::Doubt::new(matrix), control.progress().nodes);
    let stop = loop {
        let mut open = Vec::from_iter(contests.iter_mut().filter(|contest| !contest.is_over()));
        if open.is_empty() {
            break None;
        }
        // A round takes the parts that have had least, so that all get a cover early.
        let turn = open.iter().map(|contest| contest.work).min().unwrap_or(0) * 2 + 1_000_000;
        open.retain(|contest| contest.work <= turn);
        let (outer, inner) = (
            meter::threads_for(
                turn.min(20_000) * open.len() as u64 + turn / 4,
                settings.threads,
            ),
            (settings.threads / open.len()).max(1),
        );
        super::parallel::in_parallel(&mut open, outer, |contest| contest.round(settings, inner));
        let best = contests
            .iter()
            .map(Contest::best_cost)
            .sum::<Option<Cost>>();
        if best.is_none()
            && (contests
                .iter()
                .any(|contest| contest.is_over() && contest.best.is_none())
                || doubt.is_proved(matrix, control))
        {
            return Best::default();
        }
        let mut progress = control.progress();
        progress.nodes = nodes + contests.iter().map(Contest::nodes).sum::<u64>();
        (progress.best, progress.bound) = (
            best.map(total),
            Some(total(contests.iter().map(Contest::bound).sum())),
        );
        let is_enough = progress
            .best
            .zip(progress.bound)
            .is_some_and(|(cost, bound)| suffices(cost, bound));
        if let Some(stop) = control.check().err().or(is_enough.then_some(Stop::Timeout)) {
            break Some(stop).filter(|_| !contests.iter().all(Contest::is_over));
        }
    };
    let covers = parts
        .iter()
        .zip(&contests)
        .map(|(part, contest)| Some(part.lift(contest.best.as_ref()?)));
    let cover = covers.collect::<Option<Vec<_>>>().map(|covers| {
        let mut cover = rest.lift(&covers.concat());
        encoding.drop_switches(&mut cover);
        cover
    });
    Best {
        bound: (cover.is_some() || stop.is_some())
            .then(|| total(contests.iter().map(Contest::bound).sum())),
        cover,
        stop,
    }
}

/// The independent parts of a problem whose optimum is known.
struct Tied {
    residual: Residual,
    sign: Cost,
    groups: Vec<Vec<OptionId>>,
    /// Each part's signed optimum, held by its first option.
    optima: Vec<Cost>,
}

impl Tied {
    /// `None` if no cover is as good as the optimum.
    fn new(problem: &Problem, settings: &Settings) -> Result<Option<Self>, Stop> {
        let (Some(residual), Some(optimum)) = (Residual::new(problem), problem.optimum) else {
            return Ok(None);
        };
        let (matrix, sign) = (&residual.matrix, problem.goal.sign());
        let groups = if settings.tuning.parts || matrix.option_count() == 0 {
            parts::groups(matrix)
        } else {
            vec![matrix.options().collect()]
        };
        let (mut optima, mut spare) = (
            vec![0; matrix.option_count()],
            sign * (optimum - problem.matrix.total_cost(&residual.fixed)),
        );
        let quiet = settings.unwatched();
        for (at, group) in groups.iter().enumerate() {
            let own = match at + 1 == groups.len() {
                true => spare,
                false => match best_of(
                    &parts::extract(matrix, group.clone()).matrix,
                    problem.goal,
                    0,
                    &quiet,
                    &|_, _| false,
                ) {
                    Best {
                        stop: Some(stop), ..
                    } => return Err(stop),
                    Best {
                        bound: Some(cost), ..
                    } => sign * cost,
                    _ => return Ok(None),
                },
            };
            (optima[group[0] as usize], spare) = (own, spare - own);
        }
        Ok((spare == 0).then_some(Self {
            residual,
            sign,
            groups,
            optima,
        }))
    }

    fn walk(
        &self,
        part: &Residual,
        settings: &Settings,
        leaf: &mut ties::Leaf,
    ) -> Result<(), Stop> {
        ties::walk(
            &part.matrix,
            self.sign,
            part.origin
                .iter()
                .map(|&option| self.optima[option as usize])
                .sum(),
            settings,
            leaf,
        )
    }
}

pub fn list(
    problem: &Problem,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let Some(tied) = Tied::new(problem, settings)? else {
        return Ok(());
    };
    let inner = settings.unwatched();
    parts::list_product(
        &tied.residual,
        tied.groups.clone(),
        limit,
        &settings.control,
        visit,
        &mut |part, limit, visit| {
            tied.walk(part, settings, &mut |face, lift| {
                let mut flow = ControlFlow::Continue(());
                // The visitor breaks at the limit. Passing it on only says that not all are wanted.
                super::list(face, &inner, limit.map(|_| u64::MAX), &mut |cover| {
                    flow = visit(&lift(cover));
                    settings.control.progress().solutions += 1.0;
                    flow
                })?;
                Ok(flow)
            })
        },
    )
}

pub fn count(problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
    let Some(tied) = Tied::new(problem, settings)? else {
        return Ok(BigUint::ZERO);
    };
    let inner = settings.unwatched();
    tied.groups
        .iter()
        .try_fold(BigUint::from(1u8), |product, group| {
            let mut count = BigUint::ZERO;
            tied.walk(
                &parts::extract(&tied.residual.matrix, group.clone()),
                settings,
                &mut |face, _| {
                    count += super::count(face, &inner)?;
                    settings.control.progress().solutions =
                        num_traits::ToPrimitive::to_f64(&count).unwrap_or(f64::MAX);
                    Ok(ControlFlow::Continue(()))
                },
            )?;
            Ok(product * count)
        })
}
