//! From files to routes and draw lists, without Bevy.

mod auto_layers;
mod automap;
mod bad_files;
mod config;
mod corpus;
mod docs;
mod drawing;
mod edits;
mod example;
mod forks;
mod ldtk;
mod ldtk_pictures;
mod lines;
mod neighbour_rules;
mod path_checks;
mod paths;
mod plain_track;
mod random_tracks;
mod reducing;
mod terrain;
mod text_maps;
mod tiled_json;
mod tiled_projects;
mod tmx;
mod walker;
mod waves;
