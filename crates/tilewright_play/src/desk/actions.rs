//! What the designer can ask for, and the keys for it.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::{DeskSystems, overlays::Overlay};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>().add_systems(Update, read_keys.in_set(DeskSystems::Listen));
}

#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// So many rows down the list of levels.
    StepLevels(isize),
    /// Counted from 0 at the top.
    ToggleLayer(usize),
    ToggleOverlay(Overlay),
    NextFault,
    PreviousFault,
    ShowFault(usize),
    Zoom(f32),
    Fit,
    Pause,
    ToggleSidebar,
}

fn read_keys(
    mut events: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    mut actions: MessageWriter<Action>,
) {
    use KeyCode::*;
    // Such as Alt+Tab, back to the editor.
    let is_shortcut = held.any_pressed([AltLeft, SuperLeft, SuperRight, ControlLeft, ControlRight]);
    let shift = held.any_pressed([ShiftLeft, ShiftRight]);
    let presses = events.read().filter(|key| key.state.is_pressed() && !key.repeat && !is_shortcut);
    actions.write_batch(presses.filter_map(|key| action_of(key, shift)));
}

fn action_of(key: &KeyboardInput, shift: bool) -> Option<Action> {
    Some(match &key.logical_key {
        Key::Tab => Action::StepLevels(if shift { -1 } else { 1 }),
        Key::PageUp => Action::StepLevels(-1),
        Key::PageDown => Action::StepLevels(1),
        Key::Space => Action::Pause,
        Key::Character(text) => match symbol_of(text.parse().ok()?, key.key_code)? {
            'N' if shift => Action::PreviousFault,
            'N' => Action::NextFault,
            'H' => Action::ToggleSidebar,
            '+' | '=' => Action::Zoom(1.0),
            '-' => Action::Zoom(-1.0),
            '0' => Action::Fit,
            digit @ '1'..='9' => Action::ToggleLayer(digit as usize - '1' as usize),
            letter => Action::ToggleOverlay(Overlay::of_letter(letter)?),
        },
        _ => return None,
    })
}

/// What a key types; or, in a layout that has something else there, the digit or Latin letter of
/// its place.
fn symbol_of(typed: char, place: KeyCode) -> Option<char> {
    if typed.is_ascii_alphanumeric() || "+=-".contains(typed) {
        return Some(typed.to_ascii_uppercase());
    }
    let name = format!("{place:?}");
    name.strip_prefix("Digit").or(name.strip_prefix("Key"))?.parse().ok()
}
