//! `tilewright render` beside Tiled's `tmxrasterizer`.

use std::process::Command;

use tilewright_tests::mismatch;

use crate::{
    Result, Run,
    table::{Table, in_turns},
};

pub fn compare(run: &Run, table: &mut Table) -> Result<()> {
    for name in ["field-64.tmx", "field-256.tmx"] {
        let Some(file) = run.level(name) else { continue };
        let pictures =
            ["render.png", "tmxrasterizer.png"].map(|end| file.with_added_extension(end));
        let mut ours = Command::new(std::env::current_exe()?.with_file_name("tilewright"));
        ours.arg("render").arg(&file).arg("-o").arg(&pictures[0]);
        let mut theirs = Command::new("tmxrasterizer");
        theirs
            .env("QT_QPA_PLATFORM", "offscreen")
            .arg("--no-smoothing")
            .args([&file, &pictures[1]]);
        let times = in_turns(run.rounds.into(), || output(&mut ours), || output(&mut theirs))?;
        table.add_times(name, "`render`, beside `tmxrasterizer`", times);
        let [ours, theirs] = pictures.map(image::open);
        let differs = mismatch(&ours?.into_rgba8(), &theirs?.into_rgba8());
        table.add_picture(&format!("{name}, rendered"), differs);
    }
    Ok(())
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(output.stdout)
}
