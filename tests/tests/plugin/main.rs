//! The plugin in a running app, without a renderer.

mod enemies;
mod game;
mod hot_reload;
mod levels;
mod view;
