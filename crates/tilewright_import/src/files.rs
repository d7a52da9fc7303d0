use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use crate::{limits, normalize};

/// Where the importer gets its files. Paths arrive with `.` and inner `..` resolved.
pub trait Files {
    /// A file's content. [`io::ErrorKind::NotFound`] means that there is none.
    fn read(&mut self, path: &Path) -> impl Future<Output = io::Result<Vec<u8>>>;

    /// The names in a folder. A source that cannot list gives [`io::ErrorKind::Unsupported`].
    fn list(&mut self, folder: &Path) -> impl Future<Output = io::Result<Arc<[OsString]>>>;

    /// The folders that hold a file, nearest first.
    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        file.ancestors().skip(1).map(Path::to_owned).collect()
    }
}

/// The local file system, for tools and tests. Its futures are ready at once.
///
/// It and its clones list each folder once, so make a new one to see later changes.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    listings: Arc<Mutex<HashMap<PathBuf, Arc<[OsString]>>>>,
}

impl Files for Disk {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limits::FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        fs::read(path)
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(names) = listings.get(folder) {
            return Ok(names.clone());
        }
        let names = fs::read_dir(Path::new(".").join(folder))?.map(|entry| Ok(entry?.file_name()));
        let names: Arc<[_]> = names.collect::<io::Result<_>>()?;
        listings.insert(folder.to_owned(), names.clone());
        Ok(names)
    }

    /// Goes on above the working directory.
    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let depth = normalize(&absolute).ancestors().skip(1).count();
        std::iter::successors(Some(file.to_owned()), |path| Some(normalize(&path.join(".."))))
            .skip(1)
            .take(depth)
            .collect()
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    /// Adds or replaces a file.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(normalize(path.as_ref()), content.into());
        self
    }
}

impl Files for Memory {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Arc<[OsString]>> {
        Ok(self
            .0
            .keys()
            .filter_map(|path| Some(path.strip_prefix(folder).ok()?.iter().next()?.to_owned()))
            .collect())
    }
}
