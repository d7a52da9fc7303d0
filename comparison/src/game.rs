//! One side's game, as a process of its own. It loads a level and takes on a save, and then runs
//! some frames for each line of its input. It answers in lines of JSON.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    screen::{SIZE, Screen},
    side::{Side, Versions},
    stage::Stage,
};

/// A picture is complete once the plugin has said so, and it has stayed for this many frames.
const STEADY_FRAMES: u32 = 10;
const PATIENCE: Duration = Duration::from_secs(90);
/// Enough to scroll past several chunks, and for several steps of an animation.
const RUN_FRAMES: u32 = 30;

/// In pixels of the screen for each frame: three screens a second across.
const SCROLL_SPEED: Vec2 = Vec2::new(32.0, 18.0);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum View {
    /// A pixel of the level is one of the screen.
    Near,
    Whole,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Motion {
    Still,
    Scrolling,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub side: Side,
    pub stage: Stage,
    /// The level's, in pixels.
    pub size: [f32; 2],
    pub view: View,
}

#[derive(Serialize, Deserialize)]
pub struct Measures {
    pub load: Duration,
    pub reload: Duration,
    pub longest_reload_frame: Duration,
    /// The mean of those just before the reload.
    pub usual_frame: Duration,

    pub added_bytes: usize,
}

impl Job {
    pub const MOMENTS: [&str; 3] = ["loaded", "reloaded", "scrolled"];

    pub fn picture(&self, moment: &str) -> PathBuf {
        self.stage.pictures.with_added_extension(format!("{moment}.{:?}.png", self.side))
    }
}

/// A level that is despawned within the next frame: `bevy_ecs_tilemap` misses one between frames.
#[derive(Component)]
struct Finished;

pub fn play(job: &Job) -> Result<()> {
    let (stage, size) = (&job.stage, Vec2::from(job.size));
    let mut screen = Screen::new(job.side, &stage.assets);
    warm_up(&mut screen, job.side, stage.warm_up.clone())?;

    let scale = if job.view == View::Whole { (size / SIZE.as_vec2()).max_element() } else { 1.0 };
    screen.look_at(Vec2::ZERO, scale);
    fs::copy(&stage.versions[0], stage.assets.join(&stage.level))?;
    rest(&mut screen)?;
    let before = resident_bytes()?;
    let load =
        until_shown(&mut screen, |world| _ = job.side.spawn(world, stage.level.clone(), size))?;
    let added_bytes = resident_bytes()?.saturating_sub(before);

    fs::copy(&stage.versions[1], stage.assets.join(&stage.level))?;
    let usual_frame = rest(&mut screen)?;
    let reload = until_shown(&mut screen, |world| {
        world.resource::<AssetServer>().reload(stage.level.clone())
    })?;

    screen.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    // To and fro, over the middle of the level.
    let reach = ((size - SIZE.as_vec2()) / 2.0).min(size * 0.24).max(Vec2::ONE).round();
    let mut way = 3.0 * reach;
    let mut run = |screen: &mut Screen, speed: Vec2, frames: u32| -> Result<Duration> {
        let frame = |_| {
            way = (way + speed * scale).rem_euclid(4.0 * reach);
            screen.look_at((way - 2.0 * reach).abs() - reach, scale);
            screen.frame()
        };
        Ok((0..frames).map(frame).sum::<Result<Duration>>()? / frames)
    };
    // Into the middle of a step of the animations.
    run(&mut screen, SCROLL_SPEED, 15)?;
    for (moment, picture) in
        Job::MOMENTS.into_iter().zip([load.picture, reload.picture, screen.picture()?])
    {
        picture.save(job.picture(moment))?;
    }
    answer(Measures {
        load: load.after,
        reload: reload.after,
        longest_reload_frame: reload.longest_frame,
        usual_frame,
        added_bytes,
    })?;

    for line in std::io::stdin().lines() {
        let speed = match serde_json::from_str(&line?)? {
            Motion::Still => Vec2::ZERO,
            Motion::Scrolling => SCROLL_SPEED,
        };
        answer(run(&mut screen, speed, RUN_FRAMES)?)?;
    }
    Ok(())
}

fn answer(value: impl Serialize) -> Result<()> {
    println!("{}", serde_json::to_string(&value)?);
    Ok(())
}

/// So that compiling shaders is in neither side's figures.
fn warm_up(screen: &mut Screen, side: Side, level: PathBuf) -> Result<()> {
    let despawn = |levels: Query<Entity, With<Finished>>, mut commands: Commands| {
        levels.iter().for_each(|level| commands.entity(level).despawn());
    };
    screen.app.add_systems(Update, despawn);
    screen.frame()?;
    let mut root = Entity::PLACEHOLDER;
    until_shown(screen, |world| root = side.spawn(world, level, Vec2::splat(1024.0)))?;
    screen.app.world_mut().entity_mut(root).insert(Finished);
    rest(screen).map(drop)
}

/// Lets earlier work end, such as writing a file. Returns the mean frame.
fn rest(screen: &mut Screen) -> Result<Duration> {
    Ok((0..STEADY_FRAMES).map(|_| screen.frame()).sum::<Result<Duration>>()? / STEADY_FRAMES)
}

struct Shown {
    after: Duration,
    longest_frame: Duration,
    picture: RgbaImage,
}

fn until_shown(screen: &mut Screen, cause: impl FnOnce(&mut World)) -> Result<Shown> {
    let versions = |screen: &Screen| screen.app.world().resource::<Versions>().0;
    let (first, picture) = (versions(screen), screen.picture()?);
    let mut shown = Shown { after: Duration::ZERO, longest_frame: Duration::ZERO, picture };
    let (start, mut longest_frame, mut steady) = (Instant::now(), Duration::ZERO, 0);
    cause(screen.app.world_mut());
    while steady < STEADY_FRAMES {
        let was_announced = versions(screen) > first;
        longest_frame = longest_frame.max(screen.frame()?);
        let (after, picture) = (start.elapsed(), screen.picture()?);
        if after > PATIENCE {
            return Err("the level was never shown".into());
        }
        steady += 1;
        if !was_announced || picture.as_raw() != shown.picture.as_raw() {
            (shown, steady) = (Shown { after, longest_frame, picture }, 0);
        }
    }
    Ok(shown)
}

fn resident_bytes() -> Result<usize> {
    Ok(memory_stats::memory_stats().ok_or("the system does not tell memory use")?.physical_mem)
}
