//! What `solve`, `count` and `sample` set up before they search.

use std::num::NonZero;
use std::path::Path;

use super::args::{LimitArgs, OutputArgs, QueryArgs, SearchArgs};
use super::stats::Stats;
use super::{Abort, Activity, Output, Watch};
use crate::compile::{Argument, Inputs};
use crate::control::Stop;
use crate::model::Model;
use crate::report::{Format, Layout};
use crate::search::Settings;
use crate::source::{Access, Diagnostic};

pub struct Run {
    pub watch: Watch,
    pub output: Output,
    pub format: Format,
    pub stats: Stats,
}

impl Run {
    pub fn start(limits: &LimitArgs, output: &OutputArgs) -> Result<Self, Abort> {
        let watch = limits.watch();
        Ok(Self {
            output: Output::open(output.output.as_deref())?,
            format: output.format(),
            stats: Stats::new(output.stats, watch.started),
            watch,
        })
    }

    /// The model, or why the run stopped before there was one.
    pub fn load(&mut self, args: &QueryArgs) -> Result<Result<&'static Model, Stop>, Abort> {
        let model = match args.path.load(&args.inputs(&self.watch)?, &self.watch) {
            Ok(model) => model,
            Err(abort) => return abort.stop().map(Err).ok_or(abort),
        };
        self.stats.compiled(model);
        self.watch.show(Activity::Searching(model));
        Ok(Ok(model))
    }

    pub fn layout(&self, model: Option<&Model>, several: bool) -> Layout {
        let named = model.filter(|_| self.format == Format::Csv);
        let columns = named.map(Model::var_names).unwrap_or_default();
        Layout {
            format: self.format,
            colour: self.output.has_colour(),
            several,
            batch: false,
            columns: columns.into_iter().map(String::from).collect(),
        }
    }
}

impl QueryArgs {
    pub fn inputs(&self, watch: &Watch) -> Result<Inputs, Abort> {
        self.inputs_through(Access::default(), watch)
    }

    pub fn inputs_through(&self, access: Access, watch: &Watch) -> Result<Inputs, Abort> {
        let inputs = self.spec.inputs_through(access, watch)?;
        let records = self.each.iter().map(|(_, path)| Path::new(path));
        let files = records.chain([self.path.path.as_path()]);
        spare_inputs(self.output.output.as_deref(), &inputs, files)?;
        Ok(inputs)
    }
}

/// Refuses an `-o` that names one of these files, or one that a param is read from.
pub fn spare_inputs<'a>(
    output: Option<&Path>,
    inputs: &'a Inputs,
    files: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Abort> {
    let params = inputs
        .params
        .iter()
        .filter_map(|param| match &param.argument {
            Argument::File(path) => Some(path.as_path()),
            _ => None,
        });
    let Some(real) = output
        .and_then(|path| path.canonicalize().ok())
        .filter(|real| real.is_file())
    else {
        return Ok(());
    };
    let Some(input) = params
        .chain(files)
        .find(|path| path.canonicalize().is_ok_and(|path| path == real))
    else {
        return Ok(());
    };
    let message = format!(
        "`-o` would replace {}, which this run reads",
        input.display()
    );
    Err(Diagnostic::error("output-is-input", message)
        .help("write the results to another file")
        .into())
}

impl LimitArgs {
    pub fn watch(&self) -> Watch {
        Watch::start(self.timeout, self.memory)
    }
}

impl SearchArgs {
    /// Call it once the model is compiled, so that the caches are sized to the memory that is left.
    pub fn settings(&self, watch: &Watch) -> Settings {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let usual = Settings::default();
        Settings {
            engine: self.engine,
            cpu: self.cpu.unwrap_or_default(),
            threads: self.threads.unwrap_or_else(cores),
            seed: self.seed,
            // A table that doubles holds its old and new selves at once.
            cache_bytes: watch
                .spare_memory()
                .map_or(usual.cache_bytes, |spare| spare / 2),
            control: watch.control.clone(),
            ..usual
        }
    }
}
