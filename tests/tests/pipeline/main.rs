//! From files to routes and draw lists, without Bevy.

mod autotile;
mod bad_files;
mod config;
mod drawing;
mod example;
mod ldtk;
mod path_checks;
mod paths;
mod tmx;
mod walker;
