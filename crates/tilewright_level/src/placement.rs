//! Where a tile's picture lies, for those who draw it and for those who collide with it.

use glam::{Affine2, BVec2, Mat2, Vec2, Vec2Swizzles};

use crate::{Flip, Geometry, Object, Orientation, PixelRect, Tileset};

/// How a picture is laid down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The pixels that the flipped picture is stretched over, before it is turned.
    pub area: PixelRect,
    /// How the picture is mirrored.
    pub flip: Flip,
    /// Sixths of a circle, clockwise around its middle.
    pub turn: u8,
}

impl Placement {
    /// A tile on a cell with this [`foot`](Geometry::foot), in a layer with this
    /// [`anchor`](crate::Cells::tile_anchor). `picture` is the size of its current frame, which is
    /// scaled to `own_size`. An empty picture lies nowhere.
    #[inline]
    pub fn in_cell(
        geometry: Geometry,
        anchor: Vec2,
        foot: Vec2,
        tileset: &Tileset,
        flip: Flip,
        own_size: Vec2,
        picture: Vec2,
    ) -> Option<Self> {
        let cell_size = geometry.cell_size.as_vec2();
        let frame = if tileset.fills_cell { cell_size } else { own_size };
        let scale = scale_into(frame, picture, tileset)?;

        let hexagonal = matches!(geometry.orientation, Orientation::Hexagonal(..));
        let turn =
            if hexagonal { u8::from(flip.diagonal) + 2 * u8::from(flip.hex_turn) } else { 0 };
        let flip = Flip { diagonal: flip.diagonal && !hexagonal, hex_turn: false, ..flip };
        let [frame, size] =
            [frame, picture * scale].map(|size| if flip.diagonal { size.yx() } else { size });

        let frame_corner = foot - cell_size * Vec2::Y + (cell_size - frame) * anchor;
        let corner = frame_corner + (frame - size) / 2.0 + tileset.draw_offset.as_vec2() * scale;
        Some(Self { area: PixelRect::new(corner, size), flip, turn })
    }

    /// An object's tile, whose picture has this size, around its pivot and before its rotation.
    pub fn of_object(
        object: &Object,
        tileset: &Tileset,
        flip: Flip,
        picture: Vec2,
    ) -> Option<Self> {
        let scale = scale_into(object.size, picture, tileset)?;
        let [frame, size] =
            [object.size, picture * scale].map(|size| if flip.diagonal { size.yx() } else { size });
        // A frame whose sides were swapped keeps its bottom left corner.
        let frame_corner = (object.size - frame) * Vec2::Y - object.size * object.pivot;
        let corner = frame_corner + (frame - size) / 2.0 + tileset.draw_offset.as_vec2() * scale;
        let flip = Flip { hex_turn: false, ..flip };
        Some(Self { area: PixelRect::new(corner, size), flip, turn: 0 })
    }

    /// Where the pixels of a picture of this size go.
    #[inline]
    pub fn transform(self, size: Vec2) -> Affine2 {
        let Self { area, flip, turn } = self;
        let mirrored = BVec2::new(flip.horizontal, flip.vertical);
        let span = Vec2::select(mirrored, -area.size(), area.size());
        let (across, down) = (span * Vec2::X, span * Vec2::Y);
        let axes = if flip.diagonal {
            Mat2::from_cols(down / size.x, across / size.y)
        } else {
            Mat2::from_cols(across / size.x, down / size.y)
        };
        let stretch =
            Affine2::from_mat2_translation(axes, Vec2::select(mirrored, area.max, area.min));
        if turn == 0 { stretch } else { self.turning() * stretch }
    }

    /// Its turn alone.
    pub fn turning(self) -> Affine2 {
        let center = self.area.center();
        Affine2::from_angle_translation(f32::from(self.turn) * std::f32::consts::FRAC_PI_3, center)
            * Affine2::from_translation(-center)
    }
}

/// How a tile's picture is scaled for a frame of this size. An empty picture has no scale.
#[inline]
fn scale_into(frame: Vec2, picture: Vec2, tileset: &Tileset) -> Option<Vec2> {
    let scale = frame / picture;
    scale
        .is_finite()
        .then(|| if tileset.keeps_proportions { Vec2::splat(scale.min_element()) } else { scale })
}
