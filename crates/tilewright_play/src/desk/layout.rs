//! Where the lists are in the window.

use bevy::{ecs::system::SystemParam, input::mouse::AccumulatedMouseScroll, prelude::*};

use super::{
    DeskSystems,
    actions::Action,
    faults::FaultList,
    layers::LayerList,
    levels::LevelList,
    overlays::OverlayList,
    palette::{FAINT, PANEL, PLAIN},
    rows::{Row, Rows, line},
    status::StatusLine,
    steering::wheel_steps,
};
use crate::camera::Covered;

const SIDEBAR_WIDTH: f32 = 200.0;
const STATUS_HEIGHT: f32 = 22.0;
const PIXELS_A_STEP: f32 = 40.0;
const KEYS: [&str; 6] = [
    "Drag, arrows: pan",
    "Wheel, + and -: zoom",
    "0: fit the view",
    "Space: pause",
    "N: next fault",
    "H: hide this panel",
];

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Covered { left: SIDEBAR_WIDTH, bottom: STATUS_HEIGHT })
        .add_systems(Startup, spawn_panels)
        .add_systems(Update, (toggle_sidebar, scroll_sidebar).in_set(DeskSystems::Act));
}

/// It lies over the level, and takes the mouse.
#[derive(Component, Clone, Copy)]
#[require(Interaction)]
struct Panel;

#[derive(SystemParam)]
pub(super) struct Panels<'w, 's>(Query<'w, 's, &'static Interaction, With<Panel>>);

impl Panels<'_, '_> {
    pub(super) fn have_the_mouse(&self) -> bool {
        self.0.iter().any(|interaction| *interaction != Interaction::None)
    }
}

#[derive(Component)]
struct Sidebar;

fn spawn_panels(mut commands: Commands) {
    let column = Node { flex_direction: FlexDirection::Column, ..default() };
    let panel = (Panel, BackgroundColor(PANEL));
    let keys = KEYS.map(|key| Row::new(key, FAINT));
    let sidebar = Node {
        width: px(SIDEBAR_WIDTH),
        flex_shrink: 0.0,
        row_gap: px(12),
        padding: UiRect::vertical(px(6)),
        overflow: Overflow { x: OverflowAxis::Clip, y: OverflowAxis::Scroll },
        ..column.clone()
    };
    let stage = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        justify_content: JustifyContent::SpaceBetween,
        ..column
    };
    let status = Node { min_height: px(STATUS_HEIGHT), ..default() };
    commands.spawn((
        Node { width: percent(100), height: percent(100), ..default() },
        children![
            (
                Sidebar,
                sidebar,
                panel,
                children![LevelList, LayerList, OverlayList, Rows(keys.into())]
            ),
            (
                stage,
                children![
                    (FaultList, panel),
                    (status, panel, children![(StatusLine, line("", PLAIN))]),
                ],
            ),
        ],
    ));
}

fn toggle_sidebar(
    mut actions: MessageReader<Action>,
    mut sidebar: Single<&mut Node, With<Sidebar>>,
    mut covered: ResMut<Covered>,
) {
    for _ in actions.read().filter(|action| **action == Action::ToggleSidebar) {
        (sidebar.display, covered.left) = match sidebar.display {
            Display::None => (Display::Flex, SIDEBAR_WIDTH),
            _ => (Display::None, 0.0),
        };
    }
}

fn scroll_sidebar(
    scroll: Res<AccumulatedMouseScroll>,
    sidebar: Single<(&Interaction, &ComputedNode, &mut ScrollPosition), With<Sidebar>>,
) {
    let ((interaction, node, mut position), steps) = (sidebar.into_inner(), wheel_steps(&scroll));
    if *interaction != Interaction::None && steps != 0.0 {
        let hidden = (node.content_size().y - node.size().y) * node.inverse_scale_factor();
        position.y = (position.y - steps * PIXELS_A_STEP).min(hidden).max(0.0);
    }
}
