//! Passes the `RenderLayers` of a world, a level or a layer on to what is drawn for it.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use crate::{
    LevelLayer, LevelRoot, LevelWorld,
    contents::CellGroup,
    steps::{Phase, Step},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step::Draw, pass_on_layers.in_set(Phase::Tidying));
}

/// The layers that an entity has from its parent. Any others are the game's.
#[derive(Component)]
struct PassedOn(RenderLayers);

type Container = Or<(With<LevelWorld>, With<LevelRoot>, With<LevelLayer>, With<CellGroup>)>;

fn pass_on_layers(
    mut commands: Commands,
    changed: Query<
        Entity,
        (Container, Or<(Changed<RenderLayers>, (With<RenderLayers>, Changed<Children>))>),
    >,
    mut removed: RemovedComponents<RenderLayers>,
    containers: Query<&Children, Container>,
    layers: Query<(Option<&RenderLayers>, Option<&PassedOn>)>,
) {
    let own = |entity| Some((entity, layers.get(entity).ok()?.0));
    let mut due = Vec::from_iter(changed.iter().chain(removed.read()).filter_map(own));
    while let Some((container, wanted)) = due.pop() {
        for child in containers.get(container).into_iter().flatten().copied() {
            let Ok((own, passed)) = layers.get(child) else { continue };
            let is_the_games = own.is_some() && own != passed.map(|passed| &passed.0);
            if !is_the_games && own != wanted {
                match wanted {
                    Some(wanted) => commands
                        .entity(child)
                        .try_insert((wanted.clone(), PassedOn(wanted.clone()))),
                    None => commands.entity(child).try_remove::<(RenderLayers, PassedOn)>(),
                };
                due.push((child, wanted));
            }
        }
    }
}

/// The layers that the children of an entity will have.
pub(crate) fn layers_within<'a>(
    entity: Entity,
    layers: &'a Query<(Option<&RenderLayers>, Option<&ChildOf>)>,
) -> Option<&'a RenderLayers> {
    let line = std::iter::successors(layers.get(entity).ok(), |(_, parent)| {
        layers.get(parent.as_ref()?.parent()).ok()
    });
    line.take(3).find_map(|(own, _)| own)
}
