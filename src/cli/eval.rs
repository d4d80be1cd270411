//! `coverc eval`.

use clap::Args;
use coverc::{Error, Value};

use super::args::{LimitArgs, TextOrJson};
use super::input::{SpecArgs, SpecPath};
use super::{Exit, Output};

/// A table that is wider than this gets a line for each row.
const WIDTH: usize = 80;

#[derive(Args)]
pub struct EvalArgs {
    #[command(flatten)]
    path: SpecPath,

    /// An expression, which may use every name of the spec
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,

    #[command(flatten)]
    spec: SpecArgs,

    #[command(flatten)]
    limits: LimitArgs,

    /// How to write the value
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: TextOrJson,
}

pub fn run(args: &EvalArgs) -> Result<Exit, Error> {
    let watch = args.limits.watch();
    let spec = args.path.spec(&args.spec)?;
    let value = spec.eval(&args.expression, &watch.compiling())?;
    let text = match args.format {
        TextOrJson::Text => laid_out(&value),
        TextOrJson::Json => serde_json::to_string(&value).map_err(std::io::Error::from)?,
    };
    watch.finish();
    let output = Output::stdout();
    output.print(&(text + "\n"))?;
    output.finish()?;
    Ok(Exit::Success)
}

/// The value as it would be typed.
fn laid_out(value: &Value) -> String {
    let is_row = |part: &Value| matches!(part, Value::List(_) | Value::Map(_));
    let on_one_line = value.to_source();
    let (open, rows, close) = match value {
        _ if on_one_line.chars().count() <= WIDTH => return on_one_line,
        Value::List(parts) if parts.iter().any(is_row) => {
            ('[', Vec::from_iter(parts.iter().map(Value::to_source)), ']')
        }
        Value::Map(entries) => {
            let row = |(key, value): &(Value, Value)| {
                format!("{}: {}", key.to_source(), value.to_source())
            };
            ('{', Vec::from_iter(entries.iter().map(row)), '}')
        }
        _ => return on_one_line,
    };
    format!("{open}\n  {},\n{close}", rows.join(",\n  "))
}
