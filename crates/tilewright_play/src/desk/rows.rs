//! A list of text, whose rows can be clicked.

use std::ops::Range;

use bevy::prelude::*;
use bevy_tilewright::level::printable;

use super::{
    DeskSystems,
    actions::Action,
    palette::{CHOSEN, FAINT, HEADING, PLAIN},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (read_clicks.in_set(DeskSystems::Listen), show_rows.in_set(DeskSystems::Show)),
    );
}

#[derive(Component, Default, PartialEq)]
#[require(Node { flex_direction: FlexDirection::Column, flex_shrink: 0.0, ..default() })]
pub(super) struct Rows(pub Vec<Row>);

#[derive(Component, Clone, PartialEq)]
pub(super) struct Row {
    pub text: String,
    pub color: Color,
    pub is_chosen: bool,
    pub action: Option<Action>,
}

impl Row {
    pub(super) fn new(text: impl AsRef<str>, color: Color) -> Self {
        Self { text: printable(text.as_ref()).into(), color, is_chosen: false, action: None }
    }

    pub(super) fn heading(text: impl AsRef<str>) -> Self {
        Self::new(text, HEADING)
    }

    pub(super) fn switch(is_on: bool, key: char, name: &str, action: Action) -> Self {
        let (mark, color) = if is_on { ('☑', PLAIN) } else { ('☐', FAINT) };
        Self { action: Some(action), ..Self::new(format!("{mark} {key}  {name}"), color) }
    }
}

/// At most `most` of `count` rows, with one in their middle where it can be.
pub(super) fn rows_around(middle: usize, count: usize, most: usize) -> Range<usize> {
    let end = (middle.saturating_sub(most / 2) + most).min(count);
    end.saturating_sub(most)..end
}

pub(super) fn line(text: &str, color: Color) -> impl Bundle {
    let node = Node { padding: UiRect::axes(px(8), px(2)), flex_shrink: 0.0, ..default() };
    let layout = TextLayout::linebreak(LineBreak::WordOrCharacter);
    (Text::new(text), TextFont::from_font_size(13.0), TextColor(color), layout, node)
}

fn read_clicks(
    rows: Query<(&Row, &Interaction), Changed<Interaction>>,
    mut actions: MessageWriter<Action>,
) {
    let pressed = rows.iter().filter(|(_, interaction)| **interaction == Interaction::Pressed);
    actions.write_batch(pressed.filter_map(|(row, _)| row.action));
}

fn show_rows(mut commands: Commands, lists: Query<(Entity, &Rows), Changed<Rows>>) {
    for (list, Rows(rows)) in &lists {
        commands.entity(list).despawn_children();
        for row in rows {
            let behind = BackgroundColor(if row.is_chosen { CHOSEN } else { Color::NONE });
            let shown = line(&row.text, row.color);
            commands.spawn((row.clone(), shown, behind, Interaction::None, ChildOf(list)));
        }
    }
}
