//! Other tools' matrix files: those that we read, and those that we write.

pub mod export;
pub mod plain;
