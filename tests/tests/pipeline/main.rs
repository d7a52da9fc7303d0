//! From files to routes and draw lists, without Bevy.

mod autotile;
mod bad_files;
mod config;
mod corpus;
mod drawing;
mod example;
mod ldtk;
mod ldtk_pictures;
mod path_checks;
mod paths;
mod tiled_json;
mod tiled_projects;
mod tmx;
mod walker;
