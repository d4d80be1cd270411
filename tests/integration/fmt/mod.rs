//! The formatter: its style, what it keeps of any spec, and the command.

mod command;
mod generate;
mod properties;
mod style;

#[track_caller]
fn format(text: &str) -> String {
    match coverc::Spec::from_text(text).format() {
        Ok(formatted) => formatted,
        Err(error) => panic!("{error:?}\n{text}"),
    }
}
