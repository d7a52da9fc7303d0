//! Choosing, building and selling towers. A tower blocks its cells, unless that would shut anyone in.

use bevy::{prelude::*, sprite::Anchor};
use bevy_tilewright::prelude::*;

use crate::{
    Game,
    towers::{KINDS, Tower, picture},
};

/// A tower stands on its picture's lower two thirds.
const FOOT: Anchor = Anchor(Vec2::new(0.0, -1.0 / 6.0));

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Plan>().add_systems(Startup, spawn_preview);
    app.add_systems(Update, (choose, survey, build_or_sell, show_preview).chain());
}

/// What a click would do.
#[derive(Resource, Default)]
pub(super) struct Plan {
    pub kind: usize,
    pub site: Option<Site>,
}

pub(super) struct Site {
    cells: CellRect,
    /// The layer that enemies walk on, and the tower's place on it.
    layer: usize,
    place: Transform,
    tower: Option<Entity>,
    pub refusal: Option<&'static str>,
}

#[derive(Component)]
struct Preview;

fn tower_picture(kind: usize, assets: &AssetServer) -> Sprite {
    picture(assets.load("towers.png"), Vec2::new(32.0, 48.0), kind)
}

fn spawn_preview(mut commands: Commands) {
    commands.spawn((Preview, Sprite::default(), FOOT, Visibility::Hidden));
}

fn choose(keys: Res<ButtonInput<KeyCode>>, mut plan: ResMut<Plan>) {
    let digits = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3];
    plan.kind = digits.iter().position(|&key| keys.just_pressed(key)).unwrap_or(plan.kind);
    plan.site = None;
}

fn survey(
    mut plan: ResMut<Plan>,
    cursor: Cursor,
    level: Single<(&SpawnedLevel, &GlobalTransform, &Game)>,
    towers: Query<(Entity, &Tower)>,
    enemies: Query<&Enemy>,
) {
    let (level, place, game) = *level;
    let find = || {
        let point = cursor.position()?;
        let cell = level.cell_under("plots", place, point)?.position();
        // Of the four blocks of 2×2 that hold the cell, the nearest that is all plot.
        let is_plot = |cell| level.cell("plots", cell).is_some_and(|cell| cell.has("plot"));
        let layer = level.paths().layers().next()?;
        let blocks = CellRect::new(cell - 1, IVec2::splat(2))
            .cells()
            .map(|min| CellRect::new(min, IVec2::splat(2)));
        let sites = blocks
            .filter(|block| block.cells().all(is_plot))
            .filter_map(|block| Some((block, level.standing_on(layer, block)?)));
        let distance = |at: &Transform| place.transform_point(at.translation).xy().distance(point);
        let (cells, place) = sites.min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)))?;

        let refusal = if towers.iter().any(|(_, tower)| !tower.cells.intersection(cells).is_empty())
        {
            Some("Right-click to sell")
        } else if game.gold < KINDS[plan.kind].price {
            Some("Not enough gold")
        } else {
            level.would_cut_off(layer, cells, enemies).ok()?.map(|cut| match cut {
                CutOff::Start(_) => "Leave a way to the castle",
                CutOff::Walker(_) => "That would shut an enemy in",
            })
        };
        let tower =
            towers.iter().find(|(_, tower)| tower.cells.contains(cell)).map(|(tower, _)| tower);
        Some(Site { cells, layer, place, tower, refusal })
    };
    plan.site = find().filter(|_| game.outcome.is_none());
}

fn build_or_sell(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    plan: Res<Plan>,
    level: Single<(Entity, &mut SpawnedLevel, &mut Game)>,
    towers: Query<&Tower>,
    assets: Res<AssetServer>,
) -> Result {
    let ((root, mut level, mut game), kind) = (level.into_inner(), plan.kind);
    let Some(Site { cells, layer, place, tower, refusal }) = plan.site else { return Ok(()) };
    if buttons.just_pressed(MouseButton::Left) && refusal.is_none() {
        game.gold -= KINDS[kind].price;
        level.block(layer, cells)?;
        let tower = Tower { kind, cells, reloading: 0.5 };
        commands.spawn((tower, tower_picture(kind, &assets), FOOT, place, ChildOf(root)));
    } else if let Some(sold) = tower.filter(|_| buttons.just_pressed(MouseButton::Right)) {
        let tower = towers.get(sold)?;
        game.gold += KINDS[tower.kind].price * 3 / 4;
        level.unblock(layer, tower.cells)?;
        commands.entity(sold).despawn();
    }
    Ok(())
}

fn show_preview(
    plan: Res<Plan>,
    preview: Single<(&mut Sprite, &mut Transform, &mut Visibility), With<Preview>>,
    level: Single<&GlobalTransform, With<Game>>,
    assets: Res<AssetServer>,
    mut gizmos: Gizmos,
) {
    let (mut sprite, mut transform, mut visibility) = preview.into_inner();
    *visibility = Visibility::Hidden;
    let Some(site) = plan.site.as_ref().filter(|site| site.tower.is_none()) else { return };
    let color = if site.refusal.is_some() { Color::srgb(1.0, 0.3, 0.3) } else { Color::WHITE };
    *sprite = Sprite { color: color.with_alpha(0.7), ..tower_picture(plan.kind, &assets) };
    transform.translation = level.transform_point(site.place.translation).with_z(60.0);
    *visibility = Visibility::Inherited;
    gizmos
        .circle_2d(transform.translation.xy(), KINDS[plan.kind].range, color.with_alpha(0.5))
        .resolution(64);
}
