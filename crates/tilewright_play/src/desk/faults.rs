//! Lists what is wrong, and jumps to it.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_tilewright::{
    level::{Diagnostic, Level},
    pixel_to_local,
    prelude::*,
};

use super::{
    DeskSystems,
    actions::Action,
    palette::{ERROR, PLAIN, WARNING},
    rows::{Row, Rows, rows_around},
};
use crate::camera::LookAt;

const MOST_ROWS: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Faults>().add_systems(
        Update,
        (
            (gather, choose, jump).chain().in_set(DeskSystems::Act),
            describe.in_set(DeskSystems::Describe),
            ring_chosen.run_if(resource_exists::<GizmoConfigStore>).in_set(DeskSystems::Show),
        ),
    );
}

#[derive(Component)]
#[require(Rows)]
pub(super) struct FaultList;

#[derive(Resource, Default)]
struct Faults {
    /// Of the shown level, and of the others that its file holds. Errors come first.
    all: Vec<Diagnostic>,
    chosen: Option<usize>,
    /// The view has yet to reach the chosen one.
    is_jumping: bool,
}

impl Faults {
    fn chosen(&self) -> Option<&Diagnostic> {
        self.all.get(self.chosen?)
    }
}

fn gather(
    root: Single<(&LevelRoot, Ref<LevelFaults>)>,
    assets: Res<Assets<LevelAsset>>,
    mut loads: MessageReader<AssetEvent<LevelAsset>>,
    mut faults: ResMut<Faults>,
) {
    let (root, own) = root.into_inner();
    if loads.read().count() == 0 && !own.is_changed() {
        return;
    }
    let of_file = assets.get(&root.0).map_or(&[][..], LevelAsset::diagnostics);
    let mut seen = HashSet::new();
    let mut all = Vec::from_iter(
        of_file.iter().chain(own.iter()).filter(|&fault| seen.insert(fault)).cloned(),
    );
    all.sort_by_key(|fault| fault.severity);
    faults.chosen = faults.chosen().and_then(|chosen| all.iter().position(|fault| fault == chosen));
    faults.all = all;
}

fn choose(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    root: Single<(Entity, Option<&SpawnedLevel>), With<LevelRoot>>,
    mut faults: ResMut<Faults>,
) {
    let ((root, shown), count) = (*root, faults.all.len());
    for action in actions.read().filter(|_| count > 0) {
        let place = match *action {
            Action::NextFault => faults.chosen.map_or(0, |place| place + 1),
            Action::PreviousFault => faults.chosen.unwrap_or(0) + count - 1,
            Action::ShowFault(place) => place,
            _ => continue,
        };
        (faults.chosen, faults.is_jumping) = (Some(place % count), true);
        if let Some(level) = faults.chosen().and_then(|fault| fault.location.level.clone())
            && shown.is_some_and(|shown| shown.level().header.name != level)
        {
            commands.entity(root).insert(SelectLevel(level));
        }
    }
}

/// The middle of a fault's cell, if it has one in this level. A refused save can name a layer that
/// the shown version lacks.
fn place_of(fault: &Diagnostic, level: &Level) -> Option<Vec2> {
    let cell = fault.location.cell.filter(|_| fault.concerns(&level.header.name))?;
    let layer = fault.location.layer.as_ref().and_then(|name| level.layer(name));
    Some(pixel_to_local(layer.map_or(level.header.geometry(), |layer| layer.geometry).center(cell)))
}

fn jump(mut commands: Commands, level: Single<&SpawnedLevel>, mut faults: ResMut<Faults>) {
    let chosen = faults.chosen().filter(|_| faults.is_jumping);
    if let Some(point) = chosen.and_then(|fault| place_of(fault, level.level())) {
        commands.trigger(LookAt(point));
        faults.is_jumping = false;
    }
}

fn ring_chosen(level: Single<&SpawnedLevel>, faults: Res<Faults>, mut gizmos: Gizmos) {
    if let Some(point) = faults.chosen().and_then(|fault| place_of(fault, level.level())) {
        let radius = level.level().header.cell_size.as_vec2().length();
        gizmos.circle_2d(point, radius, Color::WHITE);
    }
}

fn describe(
    faults: Res<Faults>,
    root: Single<(&LevelFaults, Option<&SpawnedLevel>)>,
    mut list: Single<&mut Rows, With<FaultList>>,
) {
    let ((own, shown), count) = (*root, faults.all.len());
    let mut rows = Vec::new();
    if shown.is_some_and(SpawnedLevel::is_sound) && own.errors().next().is_some() {
        rows.push(Row::new("The save has errors, so the last good level plays on.", PLAIN));
    }
    for place in rows_around(faults.chosen.unwrap_or(0), count, MOST_ROWS) {
        let (fault, is_chosen) = (&faults.all[place], faults.chosen == Some(place));
        let color = if fault.is_error() { ERROR } else { WARNING };
        let action = Some(Action::ShowFault(place));
        rows.push(Row { is_chosen, action, ..Row::new(in_short(fault), color) });
        if let Some(help) = fault.help.as_ref().filter(|_| is_chosen || count == 1) {
            rows.push(Row { is_chosen, action, ..Row::new(format!("help: {help}"), PLAIN) });
        }
    }
    rows.extend((count > 0).then(|| match faults.chosen {
        Some(place) => {
            Row::heading(format!("Fault {} of {count}. N jumps to the next.", place + 1))
        }
        None => Row::heading(format!("Faults: {count}. N jumps to each.")),
    }));
    list.set_if_neq(Rows(rows));
}

/// Without the folder, which the log has.
fn in_short(fault: &Diagnostic) -> String {
    let (mut short, file) = (fault.clone(), &fault.location.file);
    short.location.file = file.file_name().map_or(&**file, AsRef::as_ref).into();
    short.to_string()
}
