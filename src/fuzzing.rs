//! What the fuzz targets run. The tests replay the inputs that once failed.

use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use crate::check::{self, Judge};
use crate::compile::{Failure, Inputs, Spec};
use crate::control::Control;
use crate::data::{RecordKind, Records};
use crate::eval::Machine;
use crate::formats::{export, plain};
use crate::model::Model;
use crate::query::{Solver, Wanted};
use crate::report::{self, Layout, Page, Printer};
use crate::search::testing::{
    GOALS, assert_solves, brute_force, larger_problem, listed, random_problem, random_settings,
    sorted,
};
use crate::search::{self, Engine, Settings};
use crate::source::{Access, Archive, Diagnostic, Limits, Report};

/// Small limits, a short time, and no files.
fn inputs() -> Inputs {
    let control = Control::default().within(Duration::from_millis(200));
    Inputs {
        limits: Limits::scaled(2e-4),
        access: Access::replaying(Archive::default()),
        control,
        ..Inputs::default()
    }
}

fn render(failure: impl Into<Failure>) {
    let Failure {
        sources,
        diagnostics,
    } = failure.into();
    for diagnostic in diagnostics {
        assert_ne!(diagnostic.code, "internal-error", "{diagnostic:?}");
        assert!(
            !Report::new(diagnostic, &sources)
                .render(false)
                .contains(|letter: char| letter.is_control() && letter != '\n')
        );
    }
}

/// Solves, prints and exports a model in a format that `choice` picks.
fn exercise(model: &Model, choice: usize, inputs: &Inputs) {
    let settings = Settings {
        control: inputs.control.clone(),
        ..Settings::default()
    };
    let formats = {
        use report::Format::*;
        [Text, Json, Csv, Grid, Line, Svg, Xlsx]
    };
    let exports = {
        use export::Format::*;
        [Dlx, Json, Lp, Cnf]
    };
    let mut printer = Printer::new(Layout {
        format: formats[choice % formats.len()],
        ..Layout::default()
    });
    let blank = printer.blank(model, &mut Page::default());
    blank.unwrap_or_else(render);
    let solved = Solver::default().answer(model, &settings, Wanted::First(2), &mut |found| {
        let printed = printer.solution(model, &found, &mut Page::default());
        printed.unwrap_or_else(render);
        std::ops::ControlFlow::Continue(())
    });
    match solved {
        Ok(outcome) if outcome.found == 0 && outcome.stop.is_none() => render(Failure::new(
            crate::query::explain::explain(model, &settings, Duration::from_millis(50)),
            &model.sources,
        )),
        solved => solved.map_or_else(render, drop),
    }
    for report in check::claims(&"".into(), model, &mut Judge::default(), &settings, |_| {
        true
    })
    .iter()
    .flat_map(|finding| &finding.reports)
    {
        assert_ne!(report.diagnostic().code, "internal-error");
        report.render(false);
    }
    let _ = export::write(model, exports[choice % exports.len()], &mut std::io::sink());
}

/// Formatting a spec must pass its own guard, and a second time must change nothing.
fn format(bytes: &[u8]) {
    let format = |bytes: &[u8]| {
        let files = crate::MemoryFiles::new().file("spec", bytes);
        crate::Spec::from_path("spec").files(files).format_file()
    };
    match format(bytes) {
        Ok(formatted) => assert!(!format(formatted.bytes()).unwrap().is_changed()),
        Err(error) => assert_ne!(error.code(), "internal-error"),
    }
}

pub fn spec(bytes: &[u8]) {
    format(bytes);
    let inputs = inputs();
    let model = inputs
        .encoding
        .decode("spec", bytes)
        .map_err(Failure::from)
        .and_then(|file| Spec::parse(file, Path::new(""), &inputs).compile(&inputs));
    model.map_or_else(render, |model| exercise(&model, bytes.len(), &inputs));
}

/// The first byte picks the format.
pub fn matrix(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let inputs = inputs();
    let formats = {
        use plain::Format::*;
        [Dlx, Scp, Rail, Spp, Steiner, Hgr, Matrix]
    };
    let model = inputs
        .encoding
        .decode("matrix", bytes)
        .map_err(Failure::from)
        .and_then(|file| plain::read(formats[usize::from(choice) % formats.len()], file, &inputs));
    model.map_or_else(render, |model| exercise(&model, bytes.len(), &inputs));
}

fn read_with(read: impl FnOnce(&mut Machine) -> Result<crate::value::Value, Diagnostic>) {
    let Inputs {
        limits,
        control,
        access,
        ..
    } = inputs();
    let mut machine = Machine::new(limits, control, access);
    let diagnostics = read(&mut machine)
        .err()
        .into_iter()
        .chain(machine.warnings)
        .collect();
    render(Failure {
        sources: machine.sources,
        diagnostics,
    });
}

/// The first byte picks the format.
pub fn data(bytes: &[u8]) {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let ending =
        ["json", "jsonl", "toml", "yaml", "csv", "tsv", "xlsx", "txt"][usize::from(choice) % 8];
    read_with(|machine| {
        let value = machine
            .loader()
            .load(&format!("data.{ending}"), bytes, None)?;
        crate::data::number(&value, None, &machine.sources)
    });
}

/// One saved grid, and a stream of them.
pub fn grids(bytes: &[u8]) {
    read_with(|machine| {
        machine
            .loader()
            .grid_file("grid.txt", bytes, "puzzle", true)
    });
    let kind = RecordKind::Grid {
        is_square: !bytes.len().is_multiple_of(4),
    };
    for record in Records::new(
        "grids.txt",
        "puzzle",
        Cursor::new(bytes.to_vec()),
        kind,
        inputs().encoding,
        &inputs().limits,
    )
    .into_iter()
    .flatten()
    {
        read_with(|machine| {
            let file = machine.sources.add(record?);
            machine.loader().saved_grid(file, "puzzle", true)
        });
    }
}

/// The bytes seed a matrix and a set of switches.
pub fn engines(bytes: &[u8]) {
    let seed = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, bytes) >> 8;
    let goal = GOALS[seed as usize % GOALS.len()];
    let (small, large) = (random_problem(seed, goal), larger_problem(seed, goal));
    assert_solves(&small, &random_settings(seed), &brute_force(&small), seed);
    // Plain dancing links can take minutes on some of these, which says nothing about the others.
    let reference = Settings {
        engine: Engine::Dlx,
        ..Settings::default()
    };
    if search::count(
        &large,
        &Settings {
            control: inputs().control,
            ..reference.clone()
        },
    )
    .is_ok_and(|count| count < 1000u32.into())
    {
        assert_solves(
            &large,
            &random_settings(seed + 1),
            &sorted(listed(&large, &reference, None)),
            seed,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Target = fn(&[u8]);

    const TARGETS: [(&str, Target); 4] = [
        ("spec", spec),
        ("matrix", matrix),
        ("data", data),
        ("grids", grids),
    ];

    /// Each target checks its own results, so a case passes by returning.
    #[test]
    fn kept_cases_and_their_mutants_end_cleanly() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (name, target) in TARGETS {
            let mut cases = Vec::from_iter(
                Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("tests/fuzz")
                    .join(name)
                    .read_dir()
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
            cases.sort();
            assert!(!cases.is_empty());
            for mut bytes in cases.iter().map(|path| std::fs::read(path).unwrap()) {
                for _ in 0..12 {
                    target(&bytes);
                    let (from, to) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
                    bytes[to] = bytes[from];
                }
            }
        }
    }

    #[test]
    fn engines_agree_on_hashed_seeds() {
        (0..20u8).for_each(|byte| engines(&[byte]));
    }
}
