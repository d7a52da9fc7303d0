//! The built-in art is that of text maps, so the model for it is a tiny one.

use tilewright_import::{Levels, Memory, block_on, import};
use tilewright_level::Level;

use crate::{
    GenerateError,
    error::{MAX_TILE_SIZE, require},
};

pub(crate) const TILE_SIZE: u32 = 16;

const TOP_DOWN: &str = "
[layer ground]
#.
[layer path]
5
";

const WITH_BRIDGES: &str = r#"
tilesets = ["tilewright_bridge"]
legend = { "=" = "bridge_end" }
[layer ground]
#.
[layer path]
5
[layer bridge]
1
"#;

const SIDE_VIEW: &str = r##"
tilesets = ["tilewright_terrain"]
background = "#8fd0f0"
[layer ground]
#
"##;

pub(crate) fn top_down(tile_size: u32, bridges: bool) -> Result<Level, GenerateError> {
    model(tile_size, if bridges { WITH_BRIDGES } else { TOP_DOWN })
}

pub(crate) fn side_view(tile_size: u32) -> Result<Level, GenerateError> {
    model(tile_size, SIDE_VIEW)
}

fn model(tile_size: u32, map: &str) -> Result<Level, GenerateError> {
    require((1..=MAX_TILE_SIZE).contains(&tile_size), || {
        format!("the tile size has to lie between 1 and {MAX_TILE_SIZE}, and is {tile_size}")
    })?;
    let file = "generated.txt";
    let mut files = Memory::default().with(file, format!("cell_size = {tile_size}{map}"));
    let project = block_on(import(&mut files, file.as_ref(), Levels::All)).project;
    let level = project.and_then(|project| Some(Level::clone(project.levels().next()?)));
    level.ok_or_else(|| GenerateError::BadModel("the built-in art cannot be read".into()))
}
