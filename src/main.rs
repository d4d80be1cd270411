// Tests compile the command line here, outside the library, so the compiler refuses any use that
// it makes of a private item.
#[cfg(test)]
mod cli;

#[cfg(test)]
use cli::run_command_line;
#[cfg(not(test))]
use coverc::run_command_line;

fn main() {
    run_command_line()
}
