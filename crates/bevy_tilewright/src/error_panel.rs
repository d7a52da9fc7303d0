use bevy::prelude::*;
use tilewright_level::{Diagnostic, printable};

use crate::LevelFaults;

const MOST_ERRORS: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ErrorPanel>().add_systems(Update, show_errors);
}

/// Shows the errors of all levels across the top of the screen, for as long as there are any.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ErrorPanel {
    /// It appears when needed.
    #[default]
    On,
    /// Errors are only logged, and kept in [`LevelFaults`].
    Off,
}

#[derive(Component)]
struct Panel;

fn show_errors(
    mut commands: Commands,
    setting: Res<ErrorPanel>,
    levels: Query<&LevelFaults>,
    panel: Option<Single<(Entity, &mut Text), With<Panel>>>,
) {
    // The levels of a world share the faults of their project.
    let mut seen = rustc_hash::FxHashSet::default();
    let mut errors = levels
        .iter()
        .flat_map(LevelFaults::errors)
        .filter(|&error| *setting == ErrorPanel::On && seen.insert(error));
    let mut paragraphs: Vec<_> = errors.by_ref().take(MOST_ERRORS).map(describe).collect();
    match errors.count() {
        0 => {}
        more => paragraphs.push(format!("and {more} more")),
    }
    let text = Text(paragraphs.join("\n\n"));
    match panel.map(Single::into_inner) {
        Some((entity, _)) if text.is_empty() => commands.entity(entity).try_despawn(),
        Some((_, mut shown)) => _ = shown.set_if_neq(text),
        None if text.is_empty() => {}
        None => {
            commands.spawn((
                Panel,
                text,
                TextFont::from_font_size(15.0),
                Node {
                    position_type: PositionType::Absolute,
                    width: percent(100),
                    padding: px(12).all(),
                    ..default()
                },
                BackgroundColor(Color::srgba(0.55, 0.1, 0.12, 0.94)),
                GlobalZIndex(i32::MAX),
            ));
        }
    }
}

fn describe(error: &Diagnostic) -> String {
    match &error.help {
        Some(help) => format!("{error}\nhelp: {}", printable(help)),
        None => error.to_string(),
    }
}
