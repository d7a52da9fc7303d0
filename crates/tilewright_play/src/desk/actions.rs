//! What the designer can ask for, and the keys for it.

use bevy::{input::keyboard::Key, prelude::*};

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

/// Letters go by what they type. Digits go by their place, since some layouts need Shift for them.
fn read_keys(
    (keys, places): (Res<ButtonInput<Key>>, Res<ButtonInput<KeyCode>>),
    mut actions: MessageWriter<Action>,
) {
    use KeyCode::*;
    const DIGITS: [KeyCode; 10] =
        [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    // Such as Alt+Tab, back to the editor.
    if places.any_pressed([AltLeft, SuperLeft, SuperRight, ControlLeft, ControlRight]) {
        return;
    }
    let digit = DIGITS.iter().position(|&digit| places.just_pressed(digit));
    if let Some(digit) = digit {
        actions.write(digit.checked_sub(1).map_or(Action::Fit, Action::ToggleLayer));
        return;
    }
    let shift = places.any_pressed([ShiftLeft, ShiftRight]);
    actions.write_batch(keys.get_just_pressed().filter_map(|key| action_of(key, shift)));
}

fn action_of(key: &Key, shift: bool) -> Option<Action> {
    Some(match key {
        Key::Tab => Action::StepLevels(if shift { -1 } else { 1 }),
        Key::PageUp => Action::StepLevels(-1),
        Key::PageDown => Action::StepLevels(1),
        Key::Space => Action::Pause,
        Key::Character(text) => match text.to_uppercase().parse().ok()? {
            'N' if shift => Action::PreviousFault,
            'N' => Action::NextFault,
            'H' => Action::ToggleSidebar,
            '+' | '=' => Action::Zoom(1.0),
            '-' => Action::Zoom(-1.0),
            '0' => Action::Fit,
            letter => Action::ToggleOverlay(Overlay::of_letter(letter)?),
        },
        _ => return None,
    })
}
