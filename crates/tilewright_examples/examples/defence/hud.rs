//! The bar beneath the level, and the banner at the end.

use bevy::prelude::*;
use bevy_tilewright::prelude::*;

use crate::{Game, Outcome, building::Plan, towers::KINDS};

const KEYS: &str = "Click: build   Right-click: sell   Space: next wave   Hold F: faster   R: restart   Tab: other level";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (show_status, show_outcome));
}

#[derive(Component)]
struct Status;

#[derive(Component)]
struct Banner;

fn spawn(mut commands: Commands) {
    let line = |bottom| Node {
        position_type: PositionType::Absolute,
        bottom: px(bottom),
        left: px(12),
        ..default()
    };
    let text =
        |size: f32, color| (Text::default(), TextFont::from_font_size(size), TextColor(color));
    commands.spawn((Status, text(17.0, Color::srgb(1.0, 0.9, 0.55)), line(23)));
    commands.spawn((text(13.0, Color::srgb(0.7, 0.72, 0.8)), line(4))).insert(Text::new(KEYS));
    commands.spawn((
        Banner,
        text(40.0, Color::WHITE),
        TextLayout::justify(Justify::Center),
        BackgroundColor(Color::BLACK.with_alpha(0.8)),
        Node { margin: auto().all(), padding: px(32).all(), ..default() },
    ));
}

fn show_status(
    mut status: Single<&mut Text, With<Status>>,
    game: Single<(&Game, &Waves)>,
    plan: Res<Plan>,
) {
    let (Game { gold, lives, .. }, waves) = *game;
    let progress = waves.progress();
    let towers = KINDS.iter().enumerate().map(|(index, kind)| {
        let [open, close] = if index == plan.kind { ['[', ']'] } else { [' ', ' '] };
        format!("{open}{} {} {}{close}", index + 1, kind.name, kind.price)
    });
    let news = match (plan.site.as_ref().and_then(|site| site.refusal), progress.next_in) {
        (Some(refusal), _) => refusal.to_owned(),
        _ if waves.paused => "Build, then press Space".to_owned(),
        (_, Some(wait)) if !progress.is_sending => format!("Next wave in {} s", wait.as_secs() + 1),
        _ => String::new(),
    };
    let (wave, all, towers) = (progress.wave, progress.waves, String::from_iter(towers));
    status.set_if_neq(Text(format!(
        "Lives {lives:<2}  Gold {gold:<4}  Wave {wave}/{all}   {towers}   {news}"
    )));
}

fn show_outcome(banner: Single<(&mut Text, &mut Visibility), With<Banner>>, game: Single<&Game>) {
    let (mut text, mut visibility) = banner.into_inner();
    *visibility = if game.outcome.is_some() { Visibility::Inherited } else { Visibility::Hidden };
    text.set_if_neq(Text::new(match game.outcome {
        Some(Outcome::Won) => "The castle stands!\nTab: the other level",
        _ => "The castle has fallen.\nR: try again",
    }));
}
