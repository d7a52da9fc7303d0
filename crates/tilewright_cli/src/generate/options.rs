//! The command line of `generate`, as the generators' settings.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use tilewright_generate::{Dungeon, GenerateError, Materials, Maze, MazeMode, Terrain};
use tilewright_level::{Level, UVec2};

/// A maze's own default is too small for a bridge.
const TRACK_SIZE: UVec2 = UVec2::new(25, 17);

#[derive(Subcommand)]
pub(crate) enum Generator {
    /// Corridors one cell wide, with the way to a far end marked
    Maze {
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        way: Way,
        /// What the walk does when it is stuck
        #[arg(long, value_enum, default_value_t)]
        mode: Mode,
    },
    /// A maze with rooms and loops
    Dungeon {
        #[command(flatten)]
        shared: Shared,
        #[command(flatten)]
        way: Way,
        /// The share of the grid that becomes rooms, as far as there is space
        #[arg(long, value_name = "PERCENT", default_value_t = Dungeon::default().room_percent)]
        rooms: u32,
        /// The least side of a room
        #[arg(long, value_name = "N", default_value_t = Dungeon::default().min_room)]
        min_room: u32,
        /// The greatest side of a room
        #[arg(long, value_name = "N", default_value_t = Dungeon::default().max_room)]
        max_room: u32,
        /// The share of the walls between two cells that is opened
        #[arg(long, value_name = "PERCENT", default_value_t = Dungeon::default().loop_percent)]
        loops: u32,
    },
    /// Solid columns for a side view
    Terrain {
        #[command(flatten)]
        shared: Shared,
        /// The shares of steps by 0, -1, +1 and +2 [default: 71,10,10,9]
        #[arg(long, value_name = "A,B,C,D", value_parser = numbers::<4, ','>, allow_hyphen_values = true)]
        weights: Option<[u32; 4]>,
        /// The height of the first column
        #[arg(long, value_name = "N", default_value_t = Terrain::default().start_height)]
        start_height: u32,
        /// Empty rows above the highest column
        #[arg(long, value_name = "ROWS", default_value_t = Terrain::default().sky)]
        sky: u32,
    },
}

#[derive(Args)]
pub(crate) struct Shared {
    /// One seed gives one level, on every platform
    #[arg(long, value_name = "N")]
    seed: u64,
    /// The grid inside the outer wall; for terrain, the columns and the highest height
    /// [default: maze 5x5, or 25x17 with a track; dungeon 48x32; terrain 150x64]
    #[arg(long, value_name = "WxH", value_parser = numbers::<2, 'x'>)]
    size: Option<[u32; 2]>,
    /// The file to write (.tmx, .tmj, .ldtk, .txt)
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The side of a cell in built-in art
    #[arg(long, value_name = "PIXELS", default_value_t = Maze::default().tile_size, conflicts_with = "like")]
    tile_size: u32,
    /// Cells for each generated one, along each side [default: 1, or 2 in a corner terrain set]
    #[arg(long, value_name = "N")]
    scale: Option<u32>,
    /// Use the layers, tilesets and autotile rules of this level
    #[arg(long, value_name = "FILE")]
    pub like: Option<PathBuf>,
    /// A level of FILE other than the first
    #[arg(long, value_name = "NAME", requires = "like")]
    pub level: Option<String>,
    /// The value, terrain or tile of FILE for walls: a name, LAYER:VALUE or TILESET:ID
    #[arg(long, value_name = "NAME", requires = "like")]
    wall: Option<String>,
    /// The same for the floor, or for the sky of terrain
    #[arg(long, value_name = "NAME", requires = "like")]
    floor: Option<String>,
}

#[derive(Args)]
pub(crate) struct Way {
    /// The cell of the grid at which the walk begins
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2, ','>, default_value = "0,0")]
    start: [u32; 2],
    /// Make the way a tower-defence track that crosses itself on bridges
    #[arg(long)]
    track: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Mode {
    /// Go on from earlier cells, until the grid is full
    #[default]
    Filled,
    /// Stop, which gives one winding corridor
    Corridor,
}

fn numbers<const COUNT: usize, const BETWEEN: char>(text: &str) -> Result<[u32; COUNT], String> {
    let text = text.to_lowercase();
    let numbers: Option<Vec<u32>> =
        text.split(BETWEEN).map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        format!("expected {COUNT} whole numbers from 0 to {}, with `{BETWEEN}` between", u32::MAX)
    })
}

impl Generator {
    pub(super) fn shared(&self) -> &Shared {
        let (Self::Maze { shared, .. }
        | Self::Dungeon { shared, .. }
        | Self::Terrain { shared, .. }) = self;
        shared
    }

    pub(super) fn generate(&self, like: Option<&Level>) -> Result<Level, GenerateError> {
        let Shared { seed, size, tile_size, scale, ref wall, ref floor, .. } = *self.shared();
        let materials = Materials { wall: wall.clone(), floor: floor.clone(), scale };
        let size = size.map(UVec2::from);
        match *self {
            Self::Maze { way: Way { start, track }, mode, .. } => {
                let size = size.unwrap_or(if track { TRACK_SIZE } else { Maze::default().size });
                let mode = match mode {
                    Mode::Filled => MazeMode::Filled,
                    Mode::Corridor => MazeMode::Corridor,
                };
                let maze =
                    Maze { seed, size, start: start.into(), mode, track, tile_size, materials };
                like.map_or_else(|| maze.generate(), |like| maze.generate_like(like))
            }
            Self::Dungeon {
                way: Way { start, track }, rooms, min_room, max_room, loops, ..
            } => {
                let dungeon = Dungeon {
                    seed,
                    size: size.unwrap_or(Dungeon::default().size),
                    start: start.into(),
                    room_percent: rooms,
                    min_room,
                    max_room,
                    loop_percent: loops,
                    track,
                    tile_size,
                    materials,
                };
                like.map_or_else(|| dungeon.generate(), |like| dungeon.generate_like(like))
            }
            Self::Terrain { weights, start_height, sky, .. } => {
                let usual = Terrain::default();
                let [width, max_height] = size.map_or([usual.width, usual.max_height], Into::into);
                let weights = weights.unwrap_or(usual.weights);
                let terrain = Terrain {
                    seed,
                    width,
                    start_height,
                    max_height,
                    weights,
                    sky,
                    tile_size,
                    materials,
                };
                like.map_or_else(|| terrain.generate(), |like| terrain.generate_like(like))
            }
        }
    }
}
