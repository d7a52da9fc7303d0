//! The `tilewright` command, as a user runs it.

mod autotile;
mod basics;
mod codes;
mod diff;
mod formats;
mod new;
mod paths;
mod policy;
mod project;
mod reading;
mod search;
mod usage;
