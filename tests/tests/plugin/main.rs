//! The plugin in a running app. Only `pictures` and `far_pictures` need a GPU.

mod camera;
mod components;
mod editing;
mod endurance;
mod enemies;
mod far_pictures;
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
