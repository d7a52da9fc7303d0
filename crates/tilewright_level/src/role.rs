use std::{cmp::Ordering, fmt, hash::Hash, sync::Arc};

/// A name on a cell. Case, spaces, `-` and `_` do not matter: `Path Start`, `path-start` and
/// `PathStart` are one role.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(from = "String")]
pub struct Role {
    name: Arc<str>,
    letters: Arc<str>,
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter == '-' || letter == '_'
}

impl Role {
    /// The names of a wall, which stand in for each other.
    pub const WALLS: [&str; 3] = ["wall", "walls", "solid"];

    /// The role of this name.
    pub fn new(name: &str) -> Self {
        let lower = name.to_lowercase();
        let words: Vec<&str> = lower.split(is_gap).filter(|word| !word.is_empty()).collect();
        Self { name: words.join("_").into(), letters: words.concat().into() }
    }

    /// Whether two names are one role, without making either.
    pub fn is_same(a: &str, b: &str) -> bool {
        let [a, b] =
            [a, b].map(|name| name.chars().filter(|&c| !is_gap(c)).flat_map(char::to_lowercase));
        a.eq(b)
    }

    /// The name in lower case, with `_` between words.
    pub fn name(&self) -> &str {
        self.exact_marker().map_or(&self.name, |marker| marker.name())
    }

    /// The name without what does not matter in it.
    pub fn letters(&self) -> &str {
        &self.letters
    }

    /// The role's meaning for enemies, if it is a built-in path role. Any name that starts with
    /// `path_teleport` is a teleport, so that pairs can be told apart.
    pub fn marker(&self) -> Option<Marker> {
        self.exact_marker().or(self.letters.starts_with("pathteleport").then_some(Marker::Teleport))
    }

    /// The built-in path role of just this name.
    pub fn exact_marker(&self) -> Option<Marker> {
        let rest = self.letters.strip_prefix("path")?;
        Marker::ALL
            .into_iter()
            .find(|marker| marker.name().strip_prefix("path_").unwrap_or_default() == rest)
    }

    /// Whether this is `wall`, `walls` or `solid`.
    pub fn is_wall(&self) -> bool {
        Self::WALLS.contains(&self.letters())
    }

    /// Whether asking for this role finds a cell that has `other`. `path` finds all built-in
    /// path roles, and the three wall names find each other.
    pub fn covers(&self, other: &Role) -> bool {
        self == other
            || (self.is_wall() && other.is_wall())
            || (self.marker() == Some(Marker::Path) && other.marker().is_some())
    }
}

impl From<&str> for Role {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Role {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}

impl PartialEq for Role {
    fn eq(&self, other: &Self) -> bool {
        self.letters == other.letters
    }
}

impl Eq for Role {}

impl Hash for Role {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.letters.hash(state);
    }
}

impl PartialOrd for Role {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Role {
    fn cmp(&self, other: &Self) -> Ordering {
        self.letters.cmp(&other.letters)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// What a role does to the way of an enemy. Any role that has one of these is a path role.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PathRole {
    /// Multiplies the speed of the step onto the cell. Without it, the built-in factor stays.
    pub speed: Option<f64>,
    /// How many steps the cell counts as, when enemies choose the shortest way. Without it, one.
    pub cost: Option<f64>,
}

impl PathRole {
    /// The least and the greatest speed or cost, also of a cell with several roles.
    pub const RANGE: [f64; 2] = [0.001, 1000.0];
    /// How many roles a level can add.
    pub const MOST: usize = 48;

    /// A role that only changes the speed.
    pub const fn speed(factor: f64) -> Self {
        Self { speed: Some(factor), cost: None }
    }

    /// A role that only changes the cost.
    pub const fn cost(steps: f64) -> Self {
        Self { speed: None, cost: Some(steps) }
    }

    /// With what it leaves open taken from an earlier one.
    #[must_use]
    pub fn over(self, earlier: Self) -> Self {
        Self { speed: self.speed.or(earlier.speed), cost: self.cost.or(earlier.cost) }
    }
}

/// The built-in path roles. The first eight are in the order of the marker tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// An enemy can walk here.
    Path,
    /// On arrival, the enemy moves to the next path layer above.
    Up,
    /// On arrival, the enemy moves to the next path layer below.
    Down,
    /// On arrival, the enemy's visibility toggles.
    Hide,
    /// Enemies appear here.
    Start,
    /// On arrival, the enemy leaves the level.
    End,
    /// The step onto this cell runs at 1.5 times the speed.
    Fast,
    /// The step onto this cell runs at 0.5 times the speed.
    Slow,
    /// On arrival, the enemy is at once on the other cell of the pair.
    Teleport,
}

impl Marker {
    /// Marker tiles 1 to 8, and the teleport.
    pub const ALL: [Self; 9] = [
        Self::Path,
        Self::Up,
        Self::Down,
        Self::Hide,
        Self::Start,
        Self::End,
        Self::Fast,
        Self::Slow,
        Self::Teleport,
    ];

    /// The name of the role.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Up => "path_up",
            Self::Down => "path_down",
            Self::Hide => "path_hide",
            Self::Start => "path_start",
            Self::End => "path_end",
            Self::Fast => "path_fast",
            Self::Slow => "path_slow",
            Self::Teleport => "path_teleport",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter() {
        for spelling in ["path_start", "Path Start", " PATH-START ", "PathStart"] {
            let role = Role::new(spelling);
            assert_eq!(role.marker(), Some(Marker::Start), "{spelling}");
            assert_eq!(role.name(), "path_start");
        }
        assert_eq!(Role::new("Deep-Water"), Role::new("deep water"));
        assert_eq!(Role::new("pathway").marker(), None);
        let red = Role::new("Path-Teleport Red");
        assert_eq!((red.marker(), red.name()), (Some(Marker::Teleport), "path_teleport_red"));
    }

    #[test]
    fn families() {
        assert!(Role::new("path").covers(&"path_fast".into()));
        assert!(!Role::new("path_fast").covers(&"path".into()));
        assert!(Role::new("wall").covers(&"Solid".into()));
        assert!(!Role::new("wall").covers(&"path".into()));
    }
}
