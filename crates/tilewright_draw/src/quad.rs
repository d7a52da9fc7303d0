use glam::{Affine2, BVec2, Mat2, Vec2};
use tilewright_level::{Flip, Picture, PixelRect};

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
}

impl Quad {
    pub(crate) fn new(picture: Picture, area: PixelRect) -> Self {
        Self { picture, area, flip: Flip::NONE, turn: 0, repeat: BVec2::FALSE, opacity: 1.0 }
    }

    /// The rectangle around all that it covers.
    pub fn bounds(&self) -> PixelRect {
        let mut bounds = self.area;
        if self.turn != 0 {
            bounds = PixelRect::around(
                bounds.corners().map(|corner| self.turning().transform_point2(corner)),
            );
        }
        bounds.grown(Vec2::select(self.repeat, Vec2::splat(1e12), Vec2::ZERO))
    }

    /// From the picture's pixels to the layer's.
    pub(crate) fn placement(&self) -> Affine2 {
        let placement = stretch(self.picture.size.as_vec2(), self.flip, self.area);
        if self.turn == 0 { placement } else { self.turning() * placement }
    }

    fn turning(&self) -> Affine2 {
        let center = self.area.center();
        Affine2::from_angle_translation(f32::from(self.turn) * std::f32::consts::FRAC_PI_3, center)
            * Affine2::from_translation(-center)
    }
}

/// Maps a picture of `size` onto `area`.
pub(crate) fn stretch(size: Vec2, flip: Flip, area: PixelRect) -> Affine2 {
    let mirrored = BVec2::new(flip.horizontal, flip.vertical);
    let span = Vec2::select(mirrored, -area.size(), area.size());
    let (across, down) = (span * Vec2::X, span * Vec2::Y);
    let axes = if flip.diagonal {
        Mat2::from_cols(down / size.x, across / size.y)
    } else {
        Mat2::from_cols(across / size.x, down / size.y)
    };
    Affine2::from_mat2_translation(axes, Vec2::select(mirrored, area.max, area.min))
}
