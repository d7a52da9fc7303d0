//! The plugin's own schedules. Each runs on one thread, as one system of the game's: its systems are
//! short and wait for each other, so handing them to other threads would cost more than they do.

use bevy::{
    asset::{AssetEventSystems, AssetTrackingSystems},
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use crate::TilewrightSystems;

/// What the [`TilewrightSystems`] of the same name do. `Walk` is only the part in `FixedUpdate`.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Load,
    Walk,
    Camera,
    Draw,
}

/// The parts of a step, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Levels,
    Views,
    Tidying,
}

pub(super) fn plugin(app: &mut App) {
    for step in [Step::Load, Step::Walk, Step::Camera, Step::Draw] {
        let mut schedule = Schedule::new(step);
        schedule
            .set_executor(SingleThreadedExecutor::new())
            .configure_sets((Phase::Levels, Phase::Views, Phase::Tidying).chain());
        app.add_schedule(schedule);
    }
    let run = |step: Step| move |world: &mut World| world.run_schedule(step);
    let frame = (
        run(Step::Camera).in_set(TilewrightSystems::Camera),
        run(Step::Draw).in_set(TilewrightSystems::Draw),
    );
    app.configure_sets(PreUpdate, TilewrightSystems::Load.after(AssetTrackingSystems))
        .configure_sets(
            PostUpdate,
            (TilewrightSystems::Camera, TilewrightSystems::Draw)
                .chain()
                .after(CameraUpdateSystems)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate),
        )
        .add_systems(PreUpdate, run(Step::Load).in_set(TilewrightSystems::Load))
        .add_systems(FixedUpdate, run(Step::Walk).in_set(TilewrightSystems::Walk))
        .add_systems(PostUpdate, frame);
}
