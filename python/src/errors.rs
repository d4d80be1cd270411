//! The library's errors, as `coverc.errors` takes them.

use coverc::Error;
use pyo3::prelude::*;
use serde_json::json;

/// Each of an error's diagnostics as JSON, with its rendered text.
pub type Report = Vec<(String, String)>;

pub fn report(error: &Error) -> Report {
    let part = |part: Error| (json!(part)[0].to_string(), part.render(false));
    error.parts().map(part).collect()
}

pub fn raise(error: Error) -> PyErr {
    Python::attach(|py| {
        let exception = py.import("coverc.errors").and_then(|errors| {
            errors.call_method1("_exception", (report(&error), error.is_stopped()))
        });
        exception.map_or_else(|failure| failure, PyErr::from_value)
    })
}
