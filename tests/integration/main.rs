//! Runs the `coverc` binary and the library as users do.

#![allow(dead_code)]

mod run;
