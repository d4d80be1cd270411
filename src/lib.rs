//! A compiler and solver for exact cover and set cover problems.

#![allow(dead_code, unused_imports)]

mod control;
mod eval;
mod matrix;
mod model;
mod search;
mod source;
