use std::{
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tilewright_import::{read_text, write_atomically};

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
                "`{}` exists with other content, so nothing was written; move it away, or write to another folder",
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
    read_text(path).map_err(failure_at(path))
}

impl Output {
    /// Writes the companions that do not exist yet, and then replaces the file itself. If any
    /// companion exists with other content, nothing is written.
    pub fn save(&self) -> Result<(), ExportError> {
        add_files(&self.companions)?;
        write(&self.path, self.text.as_bytes())
    }
}

/// Writes the files that do not exist yet, and replaces none. If any exists with other content,
/// nothing is written.
pub fn add_files(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), ExportError> {
    let mut new = Vec::new();
    for (path, content) in files {
        match fs::read(path) {
            Ok(existing) if existing == content.as_ref() => {}
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(failure_at(path)(error));
            }
            Err(_) if !path.is_symlink() => new.push((path, content.as_ref())),
            _ => return Err(ExportError::InTheWay(path.clone())),
        }
    }
    new.into_iter().try_for_each(|(path, content)| write(path, content))
}

fn write(path: &Path, content: &[u8]) -> Result<(), ExportError> {
    fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| write_atomically(path, |file| file.write_all(content)))
        .map_err(failure_at(path))
}
