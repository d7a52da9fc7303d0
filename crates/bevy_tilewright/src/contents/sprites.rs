//! The pictures of objects.

use std::{sync::Arc, time::Duration};

use bevy::{prelude::*, sprite::Anchor};
use tilewright_draw::{Images, object_sprite};
use tilewright_level::{Definitions, Flip, Object, PixelRect, Style};

use super::LevelObject;
use crate::{
    pixel_to_local,
    space::{EDGE_NUDGE, TEXEL_BIAS, color},
    steps::{Phase, Step},
    textures::{Textures, Usage},
};

/// Every GPU takes a texture of this side.
const SAFE_SIDE: f32 = 2048.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step::Draw, animate_objects.in_set(Phase::Views));
}

#[derive(Clone, PartialEq)]
pub(super) struct Look {
    image: Handle<Image>,
    texels: Option<Rect>,
    area: PixelRect,
    flip: Flip,
    color: Srgba,
    /// When its frame ends, if it is animated.
    until: Option<Duration>,
}

/// What an object's pictures come from.
#[derive(Clone)]
pub(super) struct Art {
    pub definitions: Arc<Definitions>,
    pub images: Images,
    pub style: Style,
}

/// It holds what it plays, so that it goes on in an object that has outlived its level.
#[derive(Component)]
struct Animated {
    art: Option<Art>,
    until: Duration,
    /// A sprite with any other image is the game's.
    shown: Handle<Image>,
}

impl Look {
    pub(super) fn plain(fill: tilewright_level::Color, area: PixelRect) -> Self {
        Self {
            image: default(),
            texels: None,
            area,
            flip: Flip::NONE,
            color: color(fill),
            until: None,
        }
    }

    pub(super) fn of(
        art: &Art,
        object: &Object,
        time: Duration,
        textures: &mut Textures,
    ) -> Option<Self> {
        let Art { definitions, images, style } = art;
        let draw = object_sprite(definitions, object, tilewright_draw::Look::Game, time)?;
        let nudge = Vec2::from_angle(-object.rotation.to_radians()).rotate(Vec2::splat(EDGE_NUDGE));
        let size = draw.surface.size().as_vec2();
        // The texels stay where they were.
        let mirrored =
            Vec2::select(BVec2::new(draw.flip.horizontal, draw.flip.vertical), -nudge, nudge);
        let first = mirrored * size / draw.area.size() - TEXEL_BIAS;
        Some(Self {
            image: textures.get(images, &draw.surface, style.tint, Usage::Sprite)?,
            // A larger one may have been scaled down to fit the GPU.
            texels: (size.max_element() <= SAFE_SIDE)
                .then(|| Rect::from_corners(first, first + size)),
            area: draw.area.moved(nudge),
            flip: draw.flip,
            color: Srgba::WHITE.with_alpha(style.opacity * object.opacity),
            until: draw.valid_until,
        })
    }
}

/// Changes only what differs, so that a colour or a flip from the game stays. A sprite that the
/// game has put in the place of the object's own stays whole.
pub(super) fn apply(entity: &mut EntityWorldMut, was: Option<&Look>, now: Option<&Look>) {
    let is_ours = |was: &Look| {
        let shown = entity.get::<Animated>().map_or(&was.image, |animated| &animated.shown);
        entity.get::<Sprite>().is_some_and(|sprite| sprite.image == *shown)
    };
    if was == now || !was.is_none_or(is_ours) {
        return;
    }
    let Some(now) = now else {
        entity.remove::<(Sprite, Animated)>();
        return;
    };
    let mut sprite = entity.get::<Sprite>().filter(|_| was.is_some()).cloned().unwrap_or_default();
    (sprite.image, sprite.rect) = (now.image.clone(), now.texels);
    if was.is_none_or(|was| was.color != now.color) {
        sprite.color = now.color.into();
    }
    if was.is_none_or(|was| was.flip != now.flip) {
        (sprite.flip_x, sprite.flip_y) = (now.flip.horizontal, now.flip.vertical);
    }
    if was.is_none_or(|was| was.area != now.area) {
        sprite.custom_size = Some(now.area.size());
        entity.insert((sprite, Anchor(pixel_to_local(-now.area.center() / now.area.size()))));
    } else {
        entity.insert(sprite);
    }
    match now.until {
        Some(_) => {
            entity.insert(Animated { art: None, until: Duration::ZERO, shown: now.image.clone() })
        }
        None => entity.remove::<Animated>(),
    };
}

/// A save can change an animation and leave its first frame alone.
pub(super) fn renew_animation(entity: &mut EntityWorldMut, art: &Art) {
    if let Some(mut animated) = entity.get_mut::<Animated>() {
        (animated.art, animated.until) = (Some(art.clone()), Duration::ZERO);
    }
}

fn animate_objects(
    mut objects: Query<(&LevelObject, &mut Animated, &mut Sprite)>,

    time: Res<Time>,
    mut textures: Textures,
) {
    let now = time.elapsed();
    for (object, mut animated, mut sprite) in
        objects.iter_mut().filter(|(_, own, sprite)| own.until <= now && own.shown == sprite.image)
    {
        if let Some(look) =
            animated.art.as_ref().and_then(|art| Look::of(art, object, now, &mut textures))
        {
            (animated.until, animated.shown) =
                (look.until.unwrap_or(Duration::MAX), look.image.clone());
            (sprite.image, sprite.rect) = (look.image, look.texels);
        }
    }
}
