use std::{
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tilewright_import::write_atomically;

/// A file that is ready to be saved, and the files that have to lie beside it.
#[derive(Clone, Debug)]
pub struct Output {
    /// Where it goes.
    pub path: PathBuf,
    /// Its content.
    pub text: String,
    /// Images and external levels, with their content.
    pub companions: Vec<(PathBuf, Vec<u8>)>,
}

/// Why a file was not written.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExportError {
    /// The output's extension is not one of these, which its content calls for.
    WrongExtension(&'static [&'static str]),
    /// The original cannot be rewritten, for this reason.
    Unreadable(String),
    /// A new level cannot be written in this format, for this reason.
    Unwritable(String),
    /// A companion exists, with other content.
    InTheWay(PathBuf),
    /// A file cannot be read or written.
    Io(PathBuf, io::Error),
}

impl fmt::Display for ExportError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongExtension(extensions) => {
                write!(out, "the output's name has to end in `.{}`", extensions.join("` or `."))
            }
            Self::Unreadable(reason) => write!(out, "the level cannot be rewritten: {reason}"),
            Self::Unwritable(reason) => write!(out, "the level cannot be written: {reason}"),
            Self::InTheWay(path) => write!(
                out,
                "`{}` would have to change, and only the output itself is overwritten; move it away, or write to another folder",
                path.display()
            ),
            Self::Io(path, error) => write!(out, "`{}`: {error}", path.display()),
        }
    }
}

impl std::error::Error for ExportError {}

impl From<serde_json::Error> for ExportError {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

pub(crate) fn failure_at(path: &Path) -> impl Fn(io::Error) -> ExportError {
    move |error| ExportError::Io(path.to_owned(), error)
}

pub(crate) fn read(path: &Path) -> Result<String, ExportError> {
    let text = fs::read_to_string(path).map_err(failure_at(path))?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

impl Output {
    /// Writes the companions that do not exist yet, and then replaces the file itself. If any
    /// companion exists with other content, nothing is written.
    pub fn save(&self) -> Result<(), ExportError> {
        let mut new = Vec::new();
        for (path, content) in &self.companions {
            match fs::read(path) {
                Ok(existing) if existing == *content => {}
                Ok(_) => return Err(ExportError::InTheWay(path.clone())),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    new.push((path, &content[..]))
                }
                Err(error) => return Err(failure_at(path)(error)),
            }
        }
        for (path, content) in new.into_iter().chain([(&self.path, self.text.as_bytes())]) {
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| write_atomically(path, |file| file.write_all(content)))
                .map_err(failure_at(path))?;
        }
        Ok(())
    }
}
