//! What `src/solver/worker.ts` supplies: the request, a clock, and a way to the page.

use std::time::Duration;

use coverc::Host;
use serde_json::Value;

mod imports {
    #[link(wasm_import_module = "worker")]
    unsafe extern "C" {
        pub safe fn milliseconds() -> f64;
        pub safe fn is_stop_wanted() -> bool;
        pub safe fn part_size(part: usize) -> usize;
        pub fn read_part(part: usize, into: *mut u8);
        pub fn send(json: *const u8, size: usize);
    }
}

/// A clock and one thread.
pub struct Worker;

impl Host for Worker {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(imports::milliseconds() / 1000.0)
    }
}

/// Part 0 is the request, and the others are its files in order.
pub fn part(number: usize) -> Vec<u8> {
    let mut bytes = vec![0; imports::part_size(number)];
    // SAFETY: the worker writes as many bytes as it said that the part has.
    unsafe { imports::read_part(number, bytes.as_mut_ptr()) };
    bytes
}

pub fn send(message: &Value) {
    let json = message.to_string();
    // SAFETY: the worker reads just these bytes, before it returns.
    unsafe { imports::send(json.as_ptr(), json.len()) };
}

/// Lets the worker read its messages, and says whether one of them was Stop.
pub fn is_stop_wanted() -> bool {
    imports::is_stop_wanted()
}
