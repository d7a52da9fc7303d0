//! `check`'s findings, for people and for machines.

mod github;
mod human;
mod json;
mod map;
mod sarif;

use std::{
    collections::HashMap,
    io::{self, Write},
};

use clap::ValueEnum;
use tilewright_level::{Diagnostic, Location};

pub(crate) use self::map::maps_of;
use crate::output::{count, write_json};

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

pub(crate) struct Report {
    /// How many were checked.
    pub files: usize,
    pub faults: Vec<Diagnostic>,
    /// A picture of the cells around a fault.
    pub maps: HashMap<Location, String>,
}

impl Report {
    pub(crate) fn write(&self, format: Format, out: &mut impl Write) -> io::Result<()> {
        let faults = &self.faults;
        match format {
            Format::Json => return write_json(&json::document(faults), out),
            Format::Sarif => return write_json(&sarif::log(faults), out),
            Format::Human => human::write(self, out)?,
            Format::Github => faults
                .iter()
                .try_for_each(|fault| writeln!(out, "{}", github::annotation(fault)))?,
        }
        let errors = faults.iter().filter(|fault| fault.is_error()).count();
        let [files, errors, warnings] =
            [(self.files, "file"), (errors, "error"), (faults.len() - errors, "warning")]
                .map(|(number, noun)| count(number, noun));
        writeln!(out, "Checked {files}: {errors}, {warnings}.")
    }
}

/// A fault's message, place and help, where it has them.
fn lines_of(fault: &Diagnostic) -> impl Iterator<Item = String> {
    let (place, help) = (fault.location.in_words(), fault.help.clone().unwrap_or_default());
    [fault.message.clone(), place, help].into_iter().filter(|line| !line.is_empty())
}
