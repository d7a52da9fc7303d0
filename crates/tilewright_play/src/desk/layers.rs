//! Shows and hides layers.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_tilewright::{
    level::{Key, Layer, Level},
    prelude::*,
};

use super::{
    DeskSystems,
    actions::Action,
    rows::{Row, Rows},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Switched>().add_systems(
        Update,
        ((toggle, apply).chain().in_set(DeskSystems::Act), describe.in_set(DeskSystems::Describe)),
    );
}

#[derive(Component)]
#[require(Rows)]
pub(super) struct LayerList;

/// Whether a layer shows, where that is not as in the editor. It holds across saves, and for the
/// same layer of other levels.
#[derive(Resource, Default)]
struct Switched(HashMap<(Key, String), bool>);

fn identity(layer: &Layer) -> (Key, String) {
    (layer.key.clone(), layer.name.clone())
}

impl Switched {
    fn shows(&self, layer: &Layer) -> bool {
        self.0.get(&identity(layer)).copied().unwrap_or(layer.style.visible)
    }
}

/// A group's members follow it in the level's list.
fn with_members(level: &Level, index: usize) -> impl Iterator<Item = &Layer> {
    let mut inside = Vec::new();
    level.layers.iter().skip(index).take_while(move |layer| {
        let belongs = inside.is_empty() || inside.contains(&layer.group.as_ref());
        inside.push(Some(&layer.key));
        belongs
    })
}

fn toggle(
    mut actions: MessageReader<Action>,
    level: Single<&SpawnedLevel>,
    mut switched: ResMut<Switched>,
) {
    let level = level.level();
    for action in actions.read() {
        let &Action::ToggleLayer(from_top) = action else { continue };
        let Some(index) = level.layers.len().checked_sub(from_top + 1) else { continue };
        let shows = !switched.shows(&level.layers[index]);
        for layer in with_members(level, index) {
            if shows == layer.style.visible {
                switched.0.remove(&identity(layer));
            } else {
                switched.0.insert(identity(layer), shows);
            }
        }
    }
}

fn apply(
    level: Single<&SpawnedLevel>,
    switched: Res<Switched>,
    mut layers: Query<(&LevelLayer, &mut Visibility)>,
) {
    for (layer, mut visibility) in &mut layers {
        let shows = level.level().layers.get(layer.index).is_some_and(|own| switched.shows(own));
        visibility.set_if_neq(if shows { Visibility::Inherited } else { Visibility::Hidden });
    }
}

fn describe(
    level: Query<&SpawnedLevel>,
    switched: Res<Switched>,
    mut list: Single<&mut Rows, With<LayerList>>,
) {
    let layers = level.iter().flat_map(|level| level.level().layers.iter().rev());
    let mut rows = vec![Row::heading("Layers")];
    rows.extend(layers.enumerate().map(|(from_top, layer)| {
        // A space as wide as a digit.
        let key = char::from_digit(from_top as u32 + 1, 10).unwrap_or('\u{2007}');
        Row::switch(switched.shows(layer), key, &layer.name, Action::ToggleLayer(from_top))
    }));
    list.set_if_neq(Rows(rows));
}
