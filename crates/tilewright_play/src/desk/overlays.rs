//! Switches the plugin's overlays.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use super::{
    DeskSystems,
    actions::Action,
    rows::{Row, Rows},
};

const OVERLAYS: [(Overlay, char, &str); 4] = [
    (Overlay::Paths, 'P', "paths"),
    (Overlay::Grid, 'G', "grid"),
    (Overlay::Roles, 'R', "roles"),
    (Overlay::Colliders, 'C', "colliders"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (toggle.in_set(DeskSystems::Act), describe.in_set(DeskSystems::Describe)),
    );
}

#[derive(Component)]
#[require(Rows)]
pub(super) struct OverlayList;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Overlay {
    Paths,
    Grid,
    Roles,
    Colliders,
}

impl Overlay {
    pub(super) fn of_letter(letter: char) -> Option<Self> {
        OVERLAYS.into_iter().find(|&(_, own, _)| own == letter).map(|(overlay, ..)| overlay)
    }

    fn switch_in(self, all: &mut Overlays) -> &mut bool {
        match self {
            Self::Paths => &mut all.routes,
            Self::Grid => &mut all.grid,
            Self::Roles => &mut all.roles,
            Self::Colliders => &mut all.colliders,
        }
    }
}

fn toggle(
    mut actions: MessageReader<Action>,
    mut overlays: ResMut<Overlays>,
    mut colliders: Single<&mut LevelColliders>,
) {
    for action in actions.read() {
        if let Action::ToggleOverlay(overlay) = action {
            *overlay.switch_in(&mut overlays) ^= true;
        }
    }
    let wanted =
        if overlays.colliders { LevelColliders::On(default()) } else { LevelColliders::Off };
    colliders.set_if_neq(wanted);
}

fn describe(overlays: Res<Overlays>, mut list: Single<&mut Rows, With<OverlayList>>) {
    let (mut rows, mut overlays) = (vec![Row::heading("Overlays")], *overlays);
    rows.extend(OVERLAYS.map(|(overlay, key, name)| {
        Row::switch(*overlay.switch_in(&mut overlays), key, name, Action::ToggleOverlay(overlay))
    }));
    list.set_if_neq(Rows(rows));
}
