//! `tilewright check`, `explain` and `diff`, as a user runs them.

mod codes;
mod diff;
mod formats;
mod policy;
mod project;
mod search;
