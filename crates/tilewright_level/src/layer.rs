use std::sync::Arc;

use glam::{Affine2, BVec2, Vec2};

use crate::{
    Cells, Color, Geometry, Key, Located, Object, Picture, PixelRect, Properties, Role, Source,
};

/// One layer of a level.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its identity within the level.
    pub key: Key,
    /// Its name in the editor.
    pub name: String,
    /// Its class in Tiled, or nothing.
    pub class: String,
    /// The group that it is in.
    pub group: Option<Key>,
    /// Where its cells are, with the offsets of its groups.
    pub geometry: Geometry,
    /// How it looks, with the styles of its groups.
    pub style: Style,
    /// Whether Tiled has it, or a group that it is in, locked.
    pub locked: bool,
    /// What it holds.
    pub content: Content,
    /// Its custom properties.
    pub properties: Properties,
    /// Where it is written.
    pub source: Source,
    /// The line of row 0, in a file that gives each row its own line.
    pub first_row_line: Option<u32>,
}

impl Layer {
    /// The property, or in LDtk the start of the tileset's name, that marks a layer as one that
    /// `tilewright autotile` added. Its tiles are [`Cells::pieces`].
    pub const PIECES_MARK: &str = "tilewright_pieces";

    /// A plain, visible layer.
    pub fn new(key: Key, name: &str, geometry: Geometry, content: Content, source: Source) -> Self {
        Self {
            key,
            name: name.to_owned(),
            class: String::new(),
            group: None,
            geometry,
            style: Style::default(),
            locked: false,
            content,
            properties: Properties::new(),
            source,
            first_row_line: None,
        }
    }

    /// Whether this is its name, which is compared like a [`Role`].
    pub fn is_called(&self, name: &str) -> bool {
        Role::is_same(&self.name, name)
    }

    /// Whether it has the property [`Layer::PIECES_MARK`].
    pub fn holds_pieces(&self) -> bool {
        self.properties.contains_key(Self::PIECES_MARK)
    }

    /// Whether it scrolls at another speed than the level, and so is not where it seems to be.
    pub fn has_parallax(&self) -> bool {
        self.style.parallax.factor != Parallax::NONE.factor
    }

    /// Whether what is on it can be in the way. Pieces are only art.
    pub fn collides(&self) -> bool {
        !self.has_parallax() && !self.holds_pieces()
    }

    /// Its cells, if it is a tile, IntGrid or auto layer.
    pub fn cells(&self) -> Option<&Cells> {
        match &self.content {
            Content::Cells(cells) => Some(cells),
            _ => None,
        }
    }

    /// Its cells, to change them.
    pub fn cells_mut(&mut self) -> Option<&mut Cells> {
        match &mut self.content {
            Content::Cells(cells) => Some(cells),
            _ => None,
        }
    }

    /// Its objects or entities, to change them.
    pub fn objects_mut(&mut self) -> Option<&mut Vec<Located<Object>>> {
        match &mut self.content {
            Content::Objects(objects) => Some(Arc::make_mut(&mut objects.list)),
            _ => None,
        }
    }

    /// Its objects or entities, in the file's order.
    pub fn objects(&self) -> &[Located<Object>] {
        match &self.content {
            Content::Objects(objects) => &objects.list,
            _ => &[],
        }
    }
}

/// How a layer looks. None of it affects roles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Whether the editor shows it.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f32,
    /// Multiplies its colours.
    pub tint: Color,
    /// How it moves with the view.
    pub parallax: Parallax,
    /// The level's pixels outside which its cells or image are cut off.
    pub clip: Option<PixelRect>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            parallax: Parallax::NONE,
            clip: None,
        }
    }
}

impl Style {
    /// This style within a group's.
    #[must_use]
    pub fn inside(self, group: Self) -> Self {
        Self {
            visible: self.visible && group.visible,
            opacity: self.opacity * group.opacity,
            tint: self.tint.tinted(group.tint),
            parallax: Parallax {
                factor: self.parallax.factor * group.parallax.factor,
                ..self.parallax
            },
            clip: self.clip,
        }
    }
}

/// Makes a layer seem nearer or farther than the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parallax {
    /// How fast it scrolls: 1 with the level, 0 not at all.
    pub factor: Vec2,
    /// The middle of the view at which it is not shifted.
    pub origin: Vec2,
    /// Its size on the screen, around the level's corner.
    pub scale: f32,
}

impl Parallax {
    /// Part of the level.
    pub const NONE: Self = Self { factor: Vec2::ONE, origin: Vec2::ZERO, scale: 1.0 };

    /// From the layer's pixels to the level's, for a view with this middle.
    pub fn placement(self, view_center: Vec2) -> Affine2 {
        let shift = (view_center - self.origin) * (Vec2::ONE - self.factor);
        Affine2::from_scale_angle_translation(Vec2::splat(self.scale), 0.0, shift)
    }
}

/// What a layer holds.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "most layers are cells")]
pub enum Content {
    /// Tiles, IntGrid values or both.
    Cells(Cells),
    /// Tiled's objects or LDtk's entities.
    Objects(Objects),
    /// One picture.
    Image(ImageLayer),
    /// Nothing of its own: the layers in it follow it in the level's list.
    Group,
}

/// The content of an object or entity layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Objects {
    /// In the file's order. Copies of a level share it until one changes it.
    pub list: Arc<Vec<Located<Object>>>,
    /// Which are drawn over which.
    pub order: ObjectOrder,
}

/// Which objects are drawn over which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectOrder {
    /// Those lower on the screen come last.
    TopDown,
    /// Those later in the file come last.
    AsListed,
}

/// The content of an image layer, or an LDtk level's background.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageLayer {
    /// Absent when the layer has no image yet.
    pub picture: Option<Picture>,
    /// Level pixels for each pixel of the picture.
    pub scale: Vec2,
    /// Whether it repeats along each axis.
    pub repeat: BVec2,
}
