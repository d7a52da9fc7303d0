//! The plugin in a running app. Only `pictures` needs a GPU.

mod editing;
mod enemies;
mod game;
mod hot_reload;
mod levels;
mod pictures;
mod screen;
mod view;
mod walkers;
mod waves;
