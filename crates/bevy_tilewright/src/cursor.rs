use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    ecs::system::SystemParam,
    prelude::*,
    window::PrimaryWindow,
};

/// Where the mouse points in the world, through the topmost 2D camera under it.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_tilewright::prelude::*;
/// fn hover(cursor: Cursor, level: Single<(&SpawnedLevel, &GlobalTransform)>) {
///     let (level, place) = *level;
///     if let Some(cell) = cursor.position().and_then(|point| level.cell_under("ground", place, point)) {
///         info!("{} has {:?}", cell.position(), cell.roles());
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Cursor<'w, 's> {
    windows: Query<'w, 's, &'static Window>,
    primary: Query<'w, 's, Entity, With<PrimaryWindow>>,
    cameras: Query<
        'w,
        's,
        (Entity, &'static Camera, &'static RenderTarget, &'static GlobalTransform),
        With<Camera2d>,
    >,
}

impl Cursor<'_, '_> {
    /// Absent while the cursor is over no camera's view.
    pub fn position(&self) -> Option<Vec2> {
        self.position_for(self.camera()?)
    }

    /// Through one camera, as where another draws a display over the level.
    pub fn position_for(&self, camera: Entity) -> Option<Vec2> {
        self.through(
            camera,
            self.in_window_of(camera).filter(|&pixel| self.is_in_view(camera, pixel))?,
        )
    }

    /// The active camera with the highest order whose view it is in.
    pub fn camera(&self) -> Option<Entity> {
        let under = self.cameras.iter().filter(|&(entity, camera, ..)| {
            camera.is_active
                && self.in_window_of(entity).is_some_and(|pixel| self.is_in_view(entity, pixel))
        });
        under.max_by_key(|(_, camera, ..)| camera.order).map(|(entity, ..)| entity)
    }

    pub(crate) fn in_window_of(&self, camera: Entity) -> Option<Vec2> {
        let target = self.cameras.get(camera).ok()?.2.normalize(self.primary.iter().next())?;
        let NormalizedRenderTarget::Window(window) = target else { return None };
        self.windows.get(window.entity()).ok()?.cursor_position()
    }

    /// The point of the world at a pixel of a camera's window.
    pub(crate) fn through(&self, camera: Entity, pixel: Vec2) -> Option<Vec2> {
        let (_, camera, _, eye) = self.cameras.get(camera).ok()?;
        camera.viewport_to_world_2d(eye, pixel).ok()
    }

    fn is_in_view(&self, camera: Entity, pixel: Vec2) -> bool {
        let view = self
            .cameras
            .get(camera)
            .ok()
            .and_then(|(_, camera, ..)| camera.logical_viewport_rect());
        view.is_some_and(|view| view.contains(pixel))
    }
}
