//! What the commands that work on one spec share: its limits, its output and its statistics.

use coverc::{Distinct, Error, Model, Settings, Spec};

use super::args::{LimitArgs, OutputArgs, SearchArgs};
use super::stats::Stats;
use super::{Activity, Output, Watch, files, terminal};

pub struct Run {
    pub watch: Watch,
    pub output: Output,
    pub stats: Stats,
}

impl Run {
    pub fn new(watch: Watch, output: Output, wants_stats: bool) -> Self {
        Self {
            stats: Stats::new(wants_stats, watch.started),
            watch,
            output,
        }
    }

    pub fn start(limits: &LimitArgs, output: &OutputArgs) -> Result<Self, Error> {
        Ok(Self::new(limits.watch(), output.open()?, output.stats))
    }

    /// Compiles the spec or reads the matrix.
    ///
    /// The model is never freed: for a large one that would take longer than ending the process.
    pub fn compile(&mut self, spec: &Spec) -> Result<&'static Model, Error> {
        let model = spec.compile_with(&self.watch.compiling())?;
        self.compiled(Some(&model))?;
        Ok(Box::leak(Box::new(model)))
    }

    /// Prints the model's warnings, and makes sure that no output is among the files just read.
    pub fn compiled(&mut self, model: Option<&Model>) -> Result<(), Error> {
        if let Some(model) = model {
            model.warnings().iter().for_each(terminal::report);
            self.stats.compiled(model);
            self.watch.show(Activity::Searching(model.goal()));
        }
        files::spare_inputs()
    }

    /// Call it once the model is compiled, so that the caches are sized to the memory that is left.
    pub fn settings(&mut self, search: &SearchArgs) -> Settings {
        let settings = search.apply(self.watch.searching());
        self.stats
            .runs_with(&settings, search.cpu.unwrap_or_default());
        settings
    }
}

/// Finds the model's symmetries, and says how many they are.
pub fn distinct(model: &Model, settings: &Settings) -> Result<Distinct, Error> {
    let distinct = model.distinct(settings)?;
    terminal::print(&format!("note: {distinct}\n"));
    Ok(distinct)
}
