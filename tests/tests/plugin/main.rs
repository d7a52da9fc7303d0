//! The plugin in a running app. Only `pictures` needs a GPU.

mod camera;
mod components;
mod editing;
mod endurance;
mod enemies;
mod game;
mod game_state;
mod hot_reload;
mod levels;
mod physics;
mod pictures;
mod screen;
mod view;
mod walkers;
mod waves;
mod worlds;
