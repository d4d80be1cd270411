//! Shell completions and the manual page, both made from the flags' own definitions.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use coverc::Error;

use super::args::Cli;
use super::{Exit, Output};

pub fn completions(shell: Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "coverc", &mut script);
    print(&script)
}

/// One page, with a section for each command.
pub fn man() -> Result<Exit, Error> {
    let mut coverc = Cli::command().disable_help_subcommand(true);
    coverc.build();
    let mut page = Vec::new();
    let man = Man::new(coverc.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    write_examples(&coverc, "DESCRIPTION", &mut page)?;
    for command in coverc.get_subcommands() {
        let title = format!("COVERC {}", command.get_name().to_uppercase());
        let about = command.get_about().map(ToString::to_string);
        let mut roff = Roff::new();
        roff.control("SH", [title.as_str()]);
        roff.text([roman(about.unwrap_or_default())]);
        let mut section = roff.to_roff().into_bytes();
        let mut details = Vec::new();
        let man = Man::new(command.clone());
        man.render_synopsis_section(&mut details)?;
        if command.get_arguments().next().is_some() {
            man.render_options_section(&mut details)?;
        }
        write_examples(command, "USE", &mut details)?;
        let details = String::from_utf8_lossy(&details);
        section.extend(details.replace("\n.SH ", "\n.SS ").bytes());
        page.extend(section);
    }
    print(&page)
}

fn write_examples(command: &clap::Command, title: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else {
        return Ok(());
    };
    let mut roff = Roff::new();
    roff.control("SH", [title]).control("nf", []);
    roff.text([roman(examples.to_string())]).control("fi", []);
    roff.to_writer(page)
}

fn print(bytes: &[u8]) -> Result<Exit, Error> {
    let output = Output::stdout();
    (&output).write_all(bytes)?;
    output.finish()?;
    Ok(Exit::Success)
}
