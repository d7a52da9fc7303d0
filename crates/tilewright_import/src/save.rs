use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

/// Replaces a file only once its new content is complete.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    // Through a link, to the file that it names.
    let path = path.canonicalize().unwrap_or_else(|_| PathBuf::from(".").join(path));
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    // `create_new` gives the usual permissions, where a temporary file would be private.
    let mut file =
        tempfile::Builder::new().make_in(path.with_file_name(""), |name| File::create_new(name))?;
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    write(file.as_file_mut())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
