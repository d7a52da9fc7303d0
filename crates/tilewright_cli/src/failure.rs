//! How a command that cannot do its job ends.

use std::{error::Error, fmt};

use tilewright_export::ExportError;
use tilewright_generate::GenerateError;
use tilewright_level::printable;

use crate::Outcome;

/// Wrong usage that parsing the command line cannot find.
#[derive(Debug)]
pub(crate) struct Misuse(pub String);

impl fmt::Display for Misuse {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Error for Misuse {}

/// Prints an error, and says whether it lies with the arguments or the files.
pub(crate) fn report(error: &(dyn Error + 'static)) -> Outcome {
    anstream::eprintln!("error: {}", printable(&error.to_string()));
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(GenerateError::NoMaterial { .. } | GenerateError::HiddenWall { .. }), _) => {
            anstream::eprintln!("help: name what to paint with `--wall NAME` and `--floor NAME`");
            Outcome::Misused
        }
        (Some(GenerateError::BadSetting(_)), _) | (_, Some(ExportError::WrongExtension(_))) => {
            Outcome::Misused
        }
        _ if error.is::<Misuse>() => Outcome::Misused,
        _ => Outcome::Faulty,
    }
}
