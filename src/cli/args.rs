//! The commands and their flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use coverc::{Cpu, Engine, Error, Format, Settings, Spec};

use super::choices::{CPUS, ENGINES, FORMATS};
use super::input::{SpecArgs, SpecPath};
use super::{Output, Watch, help, output, units};

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

#[derive(Parser)]
#[command(name = "coverc", version, about, styles = STYLES, after_help = help::COVERC)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// When to use colour; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", value_name = "WHEN", global = true)]
    #[arg(default_value = "auto", help_heading = "Output")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a solution, or several
    #[command(after_help = help::SOLVE)]
    Solve(super::solve::SolveArgs),

    /// Print the exact number of solutions
    #[command(after_help = help::COUNT)]
    Count(super::count::CountArgs),

    /// Compile specs and judge each `expect`
    #[command(after_help = help::CHECK)]
    Check(super::check::CheckArgs),
    /// Say why there is no solution
    #[command(after_help = help::EXPLAIN)]
    Explain(super::explain::ExplainArgs),
    /// Join the results of shards, and print what the whole run would have
    #[command(after_help = help::MERGE)]
    Merge(super::shards::MergeArgs),
    /// Print solutions drawn uniformly at random
    #[command(after_help = help::SAMPLE)]
    Sample(super::solve::SampleArgs),

    /// Print which options are in every solution, in some, and in none
    #[command(after_help = help::POSSIBLE)]
    Possible(QueryArgs),

    /// Print givens that leave one solution, none of which can be dropped
    #[command(after_help = help::CLUES)]
    Clues(QueryArgs),

    /// Print the size of the matrix, or write it for another tool
    #[command(after_help = help::COMPILE)]
    Compile(super::compile::CompileArgs),

    /// Print the value of an expression, with the names of a spec
    #[command(after_help = help::EVAL)]
    Eval(super::eval::EvalArgs),

    /// Lay specs out in the standard style
    #[command(after_help = help::FMT)]
    Fmt(super::fmt::FmtArgs),

    /// List the bundled specs, or print one
    #[command(after_help = help::EXAMPLE)]
    Example {
        /// The spec to print
        name: Option<String>,
    },

    /// Serve an editor, by the Language Server Protocol
    #[command(after_help = help::LSP)]
    Lsp(super::lsp::LspArgs),

    /// Print a completion script for a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },

    /// Print the manual page
    #[command(after_help = help::MAN)]
    Man,
}

/// What the commands that ask about solutions share.
#[derive(Args)]
pub struct QueryArgs {
    #[command(flatten)]
    pub path: SpecPath,

    #[command(flatten)]
    pub spec: SpecArgs,

    /// Run with the param NAME as each record of FILE (`-` is stdin) or each value of LIST (1..8)
    #[arg(long, value_name = "NAME=FILE|LIST", value_parser = units::assignment, help_heading = "Input")]
    pub each: Vec<(String, String)>,

    #[command(flatten)]
    pub search: SearchArgs,

    #[command(flatten)]
    pub limits: LimitArgs,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct ShardArgs {
    /// Do part I of N, and write a result for `coverc merge`
    #[arg(long, value_name = "I/N", value_parser = units::shard, conflicts_with = "each", help_heading = "Long runs")]
    pub shard: Option<units::Part>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// How to search
    #[arg(long, default_value = "auto", value_parser = ENGINES.parser())]
    pub engine: Engine,

    /// How many threads to use [default: all cores]
    #[arg(long, short = 'j', value_name = "N", value_parser = units::threads)]
    pub threads: Option<usize>,

    /// Where random choices start; the same seed gives the same output
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// The widest vector instructions to use [default: the widest that the processor has]
    #[arg(long, value_name = "LEVEL", value_parser = CPUS.parser())]
    pub cpu: Option<Cpu>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Stop after this long, compiling included, and print what is known (10, 0.5, 20m, 2h)
    #[arg(long, value_name = "SECONDS", value_parser = units::duration)]
    pub timeout: Option<Duration>,

    /// Keep within this much memory, compiling included (500M, 4G)
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    pub memory: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// How to write the results [default: by the ending of `-o`, or text]
    #[arg(long, value_parser = FORMATS.parser())]
    pub format: Option<Format>,

    /// Write to FILE, which is replaced only once the new one is whole
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    /// Print sizes, goal, engine, nodes and times on stderr
    #[arg(long)]
    pub stats: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

impl QueryArgs {
    pub fn spec(&self) -> Result<Spec, Error> {
        self.path.spec(&self.spec)
    }
}

impl SearchArgs {
    pub fn apply(&self, settings: Settings) -> Settings {
        let settings = settings
            .engine(self.engine)
            .seed(self.seed)
            .cpu(self.cpu.unwrap_or_default());
        match self.threads {
            Some(threads) => settings.threads(threads),
            None => settings,
        }
    }
}

impl LimitArgs {
    pub fn watch(&self) -> Watch {
        Watch::start(self.timeout, self.memory)
    }
}

impl OutputArgs {
    pub fn format(&self) -> Format {
        self.named_format().unwrap_or_default()
    }

    pub fn open(&self) -> Result<Output, Error> {
        let path = self.output.as_deref();
        if self.named_format().is_none() {
            let help = "end the name in `.xlsx` for a workbook, or in `.svg` for a picture";
            output::refuse_binary_ending(path, help)?;
        }
        let output = Output::open("-o", path)?;
        if output.is_terminal() && self.format() == Format::Xlsx {
            let error = Error::new("wrong-format", "a terminal cannot show a workbook");
            return Err(error.with_help("write it to a file, as with `-o results.xlsx`"));
        }
        Ok(output)
    }

    fn named_format(&self) -> Option<Format> {
        self.format
            .or_else(|| FORMATS.by_ending(self.output.as_deref()?))
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
