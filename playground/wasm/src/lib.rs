//! coverc for the playground. An instance answers one request, in the JSON of `src/solver/protocol.ts`.
#![cfg(target_arch = "wasm32")]

#[cfg(not(target_feature = "simd128"))]
compile_error!("build this from `playground/` with RUSTFLAGS unset, so that it gets SIMD");

mod answers;
mod questions;
mod request;
mod worker;

use serde_json::json;

use crate::request::Request;

/// Reads the worker's request, and sends it progress and the answer.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| {
        worker::send(
            &json!({ "kind": "crashed", "message": format!("coverc has a bug: {panic}") }),
        );
    }));
    let request: Request = serde_json::from_slice(&worker::part(0)).expect("a request is JSON");
    let answer = questions::answer(&request);
    worker::send(&answer.unwrap_or_else(|error| answers::failure(&error)));
}
