//! The tilewright-play program: plays any Tiled or LDtk level
