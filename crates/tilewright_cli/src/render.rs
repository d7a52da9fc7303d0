use std::{error::Error, path::PathBuf, time::Duration};

use tilewright_draw::{Decoder, Look, Scene, SceneOptions, canvas_of, route_outlines};
use tilewright_import::{Disk, Format, Levels, block_on};
use tilewright_level::{Editor, Level, PixelRect, Project, printable};
use tilewright_rules::{LiveLevel, Paths};

use crate::{failure::Misuse, output::mention, png_file};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A level (.tmx, .tmj, .world, .ldtk, .txt)
    file: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png", value_parser = png_file::name_parser())]
    output: PathBuf,
    /// Draw one level instead of the whole world
    #[arg(long, value_name = "NAME", conflicts_with_all = ["world", "depth"])]
    level: Option<String>,
    /// The world of an LDtk project that has several, instead of the first
    #[arg(long, value_name = "NAME")]
    world: Option<String>,
    /// Draw only the LDtk levels at this depth
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    depth: Option<i32>,
    /// The picture's pixels for each of the level's
    #[arg(short, long, default_value_t = 1.0, value_parser = positive)]
    scale: f32,
    /// Leave out a layer or group; can be repeated
    #[arg(long, value_name = "NAME")]
    hide_layer: Vec<String>,
    /// Outline the objects that have no picture
    #[arg(long)]
    shapes: bool,
    /// Draw the routes of enemies on top
    #[arg(long)]
    paths: bool,
    /// Draw what the game shows: autotiled, on the background colour, without markers
    #[arg(long)]
    game: bool,
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&scale: &f32| scale > 0.0 && scale.is_finite())
        .ok_or("it has to be a number above 0")
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let wanted = arguments.level.as_deref().map_or(Levels::All, Levels::Named);
    let (read, images) = block_on(tilewright_check::load(
        &mut Disk::default(),
        &arguments.file,
        wanted,
        &Decoder::default(),
    ));
    mention(&read.diagnostics);
    let levels = choose(read.project.as_ref().ok_or("nothing was drawn")?, arguments)?;
    for name in &arguments.hide_layer {
        if !levels.iter().flat_map(|level| &level.layers).any(|layer| layer.is_called(name)) {
            anstream::eprintln!("warning: there is no layer `{}` to hide", printable(name));
        }
    }

    let alone =
        arguments.level.is_some() || Format::by_name(&arguments.file) != Some(Format::TiledWorld);
    let position = |level: &Level| level.header.world_position.as_vec2();
    let covered = |level: &&Level| {
        if alone { canvas_of(level) } else { level.header.bounds }.moved(position(level))
    };
    let area = levels.iter().map(covered).reduce(PixelRect::union).unwrap_or_default();

    // A text map has no editor that could show it without its pieces.
    let autotiled = arguments.game
        || read.project.as_ref().is_some_and(|project| project.editor == Editor::Text);
    let live: Vec<_> =
        levels.iter().map(|level| autotiled.then(|| LiveLevel::new(level))).collect();
    let look = if arguments.game { Look::Game } else { Look::Editor };
    let options = SceneOptions {
        look,
        shapes: arguments.shapes,
        hidden_layers: arguments.hide_layer.clone(),
        time: Duration::ZERO,
        view_center: None,
    };
    let mut scene = Scene::default();
    for (&level, live) in levels.iter().zip(&live) {
        let images = images.of(level).ok_or("the level's images are missing")?;
        scene.add_level(
            live.as_ref().map_or(level, LiveLevel::level),
            images,
            position(level),
            &options,
        );
        if arguments.paths {
            let paths =
                live.as_ref().map_or_else(|| Paths::new(level).into(), |live| live.paths().clone());
            scene.add_outlines(route_outlines(level, &paths, canvas_of(level)), position(level));
        }
    }

    png_file::write(&scene, area, arguments.scale, &arguments.output)
}

/// The levels to draw, back to front.
fn choose<'a>(
    project: &'a Project,
    arguments: &Arguments,
) -> Result<Vec<&'a Level>, Box<dyn Error>> {
    if let Some(name) = &arguments.level {
        let slot = project.expect_slot(name).map_err(Misuse)?;
        return Ok(vec![slot.level.as_deref().ok_or("nothing was drawn")?]);
    }
    if let (None, worlds @ [_, _, ..]) = (&arguments.world, &project.worlds()[..]) {
        let names = worlds.join("`, `");
        anstream::eprintln!(
            "note: this is the first of the worlds `{}`; `--world` picks another",
            printable(&names)
        );
    }
    let slots = project.slots_of_world(arguments.world.as_deref()).map_err(Misuse)?.into_iter();
    let is_chosen =
        |level: &&Level| arguments.depth.is_none_or(|depth| depth == level.header.world_depth);
    let mut levels: Vec<_> =
        slots.filter_map(|slot| slot.level.as_deref()).filter(is_chosen).collect();
    levels.sort_by_key(|level| level.header.world_depth);
    if levels.is_empty() { Err("there is no level to draw".into()) } else { Ok(levels) }
}
