//! Plays Tiled and LDtk levels in Bevy, with hot reload
