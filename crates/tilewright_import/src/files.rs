use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use crate::{Shared, limits, normalize, shared::Memo};

/// Where the importer gets its files. Paths arrive with `.` and inner `..` resolved.
pub trait Files {
    /// A file's content. [`io::ErrorKind::NotFound`] means that there is none.
    fn read(&mut self, path: &Path) -> impl Future<Output = io::Result<Vec<u8>>>;

    /// The names in a folder. A source that cannot list gives [`io::ErrorKind::Unsupported`].
    fn list(&mut self, folder: &Path) -> impl Future<Output = io::Result<Arc<[OsString]>>>;

    /// As [`Files::list`], where a name that came or went a moment ago may be missed. It is asked on
    /// every import, and names that are sorted are found faster.
    fn recall(&mut self, folder: &Path) -> impl Future<Output = io::Result<Arc<[OsString]>>> {
        self.list(folder)
    }

    /// The absolute path that relative ones start from, if there is anything above it.
    fn working_folder(&self) -> PathBuf {
        PathBuf::new()
    }

    /// The folders that hold a file, nearest first.
    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        let depth = normalize(&self.working_folder().join(file)).ancestors().skip(1).count();
        let folders =
            std::iter::successors(Some(file.to_owned()), |path| Some(normalize(&path.join(".."))));
        folders.skip(1).take(depth).collect()
    }

    /// Where an import keeps what later ones can use again. By default, each starts afresh.
    fn shared(&self) -> Arc<Shared> {
        Arc::default()
    }
}

/// The local file system, for tools and tests. Its futures are ready at once.
///
/// It and its clones list each folder once, and read each tileset, image and configuration once.
/// So make a new one to see later changes.
#[derive(Clone, Default)]
pub struct Disk {
    listings: Arc<Memo<PathBuf, Arc<[OsString]>>>,
    asked_for: Arc<Memo<PathBuf, ()>>,
    working_folder: Arc<OnceLock<PathBuf>>,
    shared: Arc<Shared>,
}

impl Disk {
    /// Every file that was read or looked for.
    pub fn files_asked_for(&self) -> Vec<PathBuf> {
        self.asked_for.keys()
    }
}

impl Files for Disk {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.asked_for.keep(path.to_owned(), ());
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
        let folder = folder.to_owned();
        if let Some(names) = self.listings.get(&folder) {
            return Ok(names);
        }
        let names = fs::read_dir(Path::new(".").join(&folder))?.map(|entry| Ok(entry?.file_name()));
        let mut names: Vec<_> = names.collect::<io::Result<_>>()?;
        names.sort_unstable();
        Ok(self.listings.keep(folder, names.into()))
    }

    fn working_folder(&self) -> PathBuf {
        self.working_folder.get_or_init(|| std::env::current_dir().unwrap_or_default()).clone()
    }

    fn shared(&self) -> Arc<Shared> {
        self.shared.clone()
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
