mod options;

use std::{error::Error, path::Path};

use tilewright_export::{ExportError, Model, new_file_extensions, write_new};
use tilewright_import::{Disk, block_on, has_extension, import_with_rule_maps, normalize};
use tilewright_level::{Level, Project, Severity, printable};

pub(crate) use self::options::Generator;
use crate::{failure::Misuse, output::mention};

pub(crate) fn run(generator: &Generator) -> Result<(), Box<dyn Error>> {
    let options::Shared { output, like, level: name, .. } = generator.shared();
    let read = like.as_deref().map(read_model).transpose()?;
    let project = read.as_ref().map(|(project, _)| project);
    let extensions = new_file_extensions(project.map(|project| project.editor));
    if !has_extension(output, extensions) {
        let why = if like.is_some() { ", to keep the rules of `--like`" } else { "" };
        return Err(Misuse(format!("{}{why}", ExportError::WrongExtension(extensions))).into());
    }
    let model = like.as_deref().zip(project).map(|(file, project)| {
        level_of(project, name.as_deref()).map(|level| Model {
            editor: project.editor,
            file,
            level,
        })
    });
    let model = model.transpose()?;
    // A folder on the way to the output may not exist yet.
    let replaced = output.canonicalize().or_else(|_| normalize(output).canonicalize()).ok();
    let is_output = |model: &Model| {
        let files = [model.file, &model.level.header.source.file];
        replaced.is_some() && files.iter().any(|file| file.canonicalize().ok() == replaced)
    };
    if model.as_ref().is_some_and(is_output) {
        return Err(
            Misuse("the output would replace the file of `--like`; name another".into()).into()
        );
    }

    let level = generator.generate(model.map(|model| model.level))?;
    write_new(&level, model, output)?.save()?;
    let size = level.header.cells.size();
    let shown = printable(&output.to_string_lossy()).to_string();
    anstream::eprintln!("Wrote {shown}: {}x{} cells.", size.x, size.y);
    // A team's own checks can ask for more than a generator gives.
    if let Some((_, configured)) = read
        && crate::input::read(output).policies.is_empty()
        && configured
    {
        anstream::eprintln!(
            "note: the `tilewright.toml` of `--like` does not serve the output's folder, so the \
             level lacks its roles and rules"
        );
    }
    Ok(())
}

/// The project, and whether a `tilewright.toml` serves it. Faults in its paths or objects do not
/// matter, but a tileset or rule that cannot be read does.
fn read_model(file: &Path) -> Result<(Project, bool), Box<dyn Error>> {
    let read = block_on(import_with_rule_maps(&mut Disk::default(), file));
    mention(&read.diagnostics);
    let sound = read.diagnostics.iter().all(|fault| fault.severity != Severity::Error);
    Ok((read.project.filter(|_| sound).ok_or("nothing was written")?, !read.policies.is_empty()))
}

fn level_of<'a>(project: &'a Project, name: Option<&str>) -> Result<&'a Level, Box<dyn Error>> {
    let slot = match name {
        Some(name) => Some(project.expect_slot(name).map_err(Misuse)?),
        None => project.slots.first(),
    };
    Ok(slot.and_then(|slot| slot.level.as_deref()).ok_or("the file of `--like` has no level")?)
}
