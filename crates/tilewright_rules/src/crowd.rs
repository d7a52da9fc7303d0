use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use tilewright_level::CellRect;

use crate::Walker;

/// Where many walkers are at one moment, so that a search costs only those nearby.
///
/// ```
/// # use tilewright_level::Vec2;
/// use tilewright_rules::{Crowd, Walker};
///
/// fn in_range(walkers: &[Walker], tower: Vec2, ground: usize) -> Vec<usize> {
///     let crowd = Crowd::new(32.0, walkers.iter().enumerate());
///     crowd.within(tower, 80.0).filter(|near| near.layer == ground).map(|near| near.id).collect()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Crowd<Id> {
    side: f32,
    /// The last member of each square that has any.
    squares: FxHashMap<IVec2, u32>,
    /// Each with the one before it in its square.
    members: Vec<(Member<Id>, Option<u32>)>,
}

/// A walker in a [`Crowd`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member<Id> {
    /// What the game knows it by.
    pub id: Id,
    /// As [`Walker::position`].
    pub position: Vec2,
    /// As [`Walker::layer`].
    pub layer: usize,
    /// As [`Walker::is_visible`].
    pub visible: bool,
}

impl<Id> Crowd<Id> {
    /// Sorts walkers into squares with a side of some pixels. About a tower's range is best.
    pub fn new<'a>(side: f32, walkers: impl IntoIterator<Item = (Id, &'a Walker)>) -> Self {
        let mut crowd =
            Self { side: side.max(1.0), squares: FxHashMap::default(), members: Vec::new() };
        for (index, (id, walker)) in (0..).zip(walkers) {
            let position = walker.position();
            let before = crowd.squares.insert(crowd.square_of(position), index);
            let member =
                Member { id, position, layer: walker.layer(), visible: walker.is_visible() };
            crowd.members.push((member, before));
        }
        crowd
    }

    /// Those at most `radius` pixels from a pixel of the level.
    pub fn within(&self, center: Vec2, radius: f32) -> impl Iterator<Item = &Member<Id>> {
        let squares = CellRect {
            min: self.square_of(center - radius),
            max: self.square_of(center + radius) + 1,
        };
        let is_small = squares.count() <= self.members.len() as u64;
        let of_square = |square| {
            let member = |index: Option<u32>| self.members.get(index? as usize);
            std::iter::successors(member(self.squares.get(&square).copied()), move |(_, before)| {
                member(*before)
            })
        };
        let near = is_small.then(|| squares.cells().flat_map(of_square)).into_iter().flatten();
        let all = near.chain(if is_small { &[] } else { &self.members[..] });
        all.map(|(member, _)| member)
            .filter(move |member| member.position.distance(center) <= radius)
    }

    fn square_of(&self, pixel: Vec2) -> IVec2 {
        (pixel / self.side).floor().as_ivec2().min(IVec2::MAX - 1)
    }
}
