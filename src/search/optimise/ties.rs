//! Walks all the covers that cost the optimum.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::certificate::Scale;
use super::domain::Domain;
use super::encode::{Encoding, to_matrix};
use super::excerpt::Excerpt;
use super::linear_tree::{Lane, Visit};
use super::meter::Meter;
use super::program::Program;
use super::reduce::{Keep, reduce};
use crate::control::Stop;
use crate::matrix::{Cost, Entry, Goal, Item, Matrix, OptionId, Problem};
use crate::search::Settings;

/// With room for no more options than this, trying them all beats any bound.
const FEW_OPTIONS: Cost = 4;

/// A set of best covers: all the covers of a problem with no costs, and the way back from each.
pub type Leaf<'a> = dyn FnMut(&Problem, &dyn Fn(&[OptionId]) -> Vec<OptionId>) -> Result<ControlFlow<()>, Stop>
    + 'a;

/// The matrix of a program, with one more item that holds its cost within `ceiling`.
fn with_budget(program: &Program, ceiling: Cost, granule: Cost) -> Option<Matrix> {
    let cheapest = *program.costs.iter().min().filter(|&&cost| cost > 0)?;
    ((0..=FEW_OPTIONS * cheapest).contains(&ceiling) && ceiling / granule < 100).then_some(())?;
    let (plain, mut matrix) = (to_matrix(program), Matrix::default());
    plain
        .items()
        .iter()
        .for_each(|&item| _ = matrix.add_item(item));
    let budget = matrix.add_item(Item::Primary {
        min: 0,
        max: (ceiling / granule) as u64,
    });
    for option in plain.options() {
        matrix.add_option(
            plain.entries(option).chain([Entry::weighted(
                budget,
                (program.cost(option) / granule).min(100) as u64,
            )]),
            1,
        );
    }
    Some(matrix)
}

/// Gives `leaf` every cover of a residual's matrix whose signed cost is `optimum`; none is less.
pub fn walk(
    matrix: &Matrix,
    sign: Cost,
    optimum: Cost,
    settings: &Settings,
    leaf: &mut Leaf,
) -> Result<(), Stop> {
    let (encoding, reductions) = (Encoding::new(matrix, sign), settings.tuning.reductions);
    let Ok(rest) = reduce(
        &encoding.program,
        Domain::new(&encoding.program),
        Keep::All,
        reductions,
        &settings.control,
    ) else {
        return Ok(());
    };
    let (program, ceiling) = (Arc::new(rest.program.clone()), optimum - rest.offset);
    let scale = Scale::new(&program);
    let (mut lane, mut meter) = (
        Lane::new(program.clone(), scale),
        Meter::new(u64::MAX, &settings.control),
    );
    while let Some(mut node) = lane.open.pop() {
        let visit = lane.visit(&mut node, ceiling, &mut meter);
        settings.control.check()?;
        settings.control.progress().nodes += 1;
        let Visit::Open {
            certificate,
            settled,
        } = visit
        else {
            continue;
        };
        let spare = ceiling
            - lane
                .domain
                .taken()
                .map(|option| program.cost(option))
                .sum::<Cost>();
        let is_shallow = || {
            program.options().all(|option| {
                !lane.domain.is_free(option) || FEW_OPTIONS * program.cost(option) >= spare.max(1)
            })
        };
        let handed = match certificate
            .face(&program, &lane.domain, settled, ceiling)
            .filter(|_| reductions.faces)
        {
            _ if lane.domain.free_count() == 0 && spare < 0 => continue,
            _ if lane.domain.free_count() == 0 => {
                Some((Matrix::default(), Excerpt::new(&program, &lane.domain)))
            }
            Some(ranges)
                if program
                    .items()
                    .any(|item| lane.domain.reach(item).0 > ranges[item as usize].1) =>
            {
                continue;
            }
            Some(ranges) => Some(Excerpt::with_ranges(&program, &lane.domain, &ranges))
                .map(|face| (to_matrix(&face.program), face)),
            None if reductions.faces && is_shallow() => {
                let open = Excerpt::new(&program, &lane.domain);
                with_budget(&open.program, spare, scale.granule).map(|matrix| (matrix, open))
            }
            None => None,
        };
        let Some((matrix, open)) = handed else {
            lane.branch(&node, ceiling, &mut meter);
            continue;
        };
        let lift = |cover: &[OptionId]| {
            let mut cover = rest.lift(&open.lift(cover));
            encoding.drop_switches(&mut cover);
            cover
        };
        if leaf(&Problem::new(matrix, Goal::Any), &lift)?.is_break() {
            break;
        }
    }
    Ok(())
}
