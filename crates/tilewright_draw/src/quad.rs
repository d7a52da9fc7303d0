use glam::{Affine2, BVec2, Vec2};
use tilewright_level::{Flip, Picture, PixelRect, Placement};

/// The longest side of a tile that the game draws whole, in pixels.
pub const MAX_QUAD_SIDE: u32 = 4096;

/// One tile, or an image layer's picture, on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Its pixels.
    pub picture: Picture,
    /// The layer's pixels that the flipped picture is stretched over, before it is turned.
    pub area: PixelRect,
    /// How the picture is mirrored.
    pub flip: Flip,
    /// Sixths of a circle, clockwise around its middle.
    pub turn: u8,
    /// Along which axes it goes on without end.
    pub repeat: BVec2,
    /// Its own opacity. The layer's comes on top.
    pub opacity: f32,
    /// The y by which it is sorted among sprites: the middle of its cell.
    pub foot: f32,
}

impl Quad {
    pub(crate) fn new(picture: Picture, area: PixelRect) -> Self {
        Self {
            picture,
            area,
            flip: Flip::NONE,
            turn: 0,
            repeat: BVec2::FALSE,
            opacity: 1.0,
            foot: 0.0,
        }
    }

    /// The rectangle around all that it covers.
    #[inline]
    pub fn bounds(&self) -> PixelRect {
        if self.turn == 0 && !self.repeat.any() { self.area } else { self.wider_bounds() }
    }

    fn wider_bounds(&self) -> PixelRect {
        let mut bounds = self.area;
        if self.turn != 0 {
            bounds = PixelRect::around(
                bounds.corners().map(|corner| self.laid().turning().transform_point2(corner)),
            );
        }
        bounds.grown(Vec2::select(self.repeat, Vec2::splat(1e12), Vec2::ZERO))
    }

    /// From the picture's pixels to the layer's.
    pub(crate) fn placement(&self) -> Affine2 {
        self.laid().transform(self.picture.size.as_vec2())
    }

    fn laid(&self) -> Placement {
        Placement { area: self.area, flip: self.flip, turn: self.turn }
    }
}

/// Maps a picture of `size` onto `area`.
pub(crate) fn stretch(size: Vec2, flip: Flip, area: PixelRect) -> Affine2 {
    Placement { area, flip, turn: 0 }.transform(size)
}
