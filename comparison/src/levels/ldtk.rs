//! Gives a field's LDtk project the fields that only `bevy_ecs_ldtk` insists on.

use std::collections::BTreeMap;

use bevy_ecs_ldtk::ldtk::{Definitions, LayerDefinition, LdtkJson, Level};
use serde::Serialize;
use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

use crate::Result;

/// Its values stay as they are written, so that the tiles do.
type Object = BTreeMap<String, Box<RawValue>>;

pub fn completed(project: &str) -> Result<String> {
    let mut project = over(LdtkJson::default(), project)?;
    let [level]: [&RawValue; 1] = serde_json::from_str(project["levels"].get())?;
    let level =
        over(Level { bg_color: bevy::color::Color::BLACK, ..Level::default() }, level.get())?;

    let layers: Vec<Object> = serde_json::from_str(level["layerInstances"].get())?;
    let definition = |layer: &Object| -> Result<Value> {
        Ok(serde_json::to_value(LayerDefinition {
            identifier: serde_json::from_str(layer["__identifier"].get())?,
            uid: serde_json::from_str(layer["layerDefUid"].get())?,
            grid_size: 16,
            ..LayerDefinition::default()
        })?)
    };
    let mut definitions = over(Definitions::default(), project["defs"].get())?;
    let layers: Vec<_> = layers.iter().map(definition).collect::<Result<_>>()?;
    definitions.insert("layers".into(), to_raw_value(&layers)?);
    project.insert("defs".into(), to_raw_value(&definitions)?);
    project.insert("levels".into(), to_raw_value(&[level])?);
    Ok(serde_json::to_string(&project)?)
}

fn over(defaults: impl Serialize, own: &str) -> Result<Object> {
    let mut all: Object = serde_json::from_str(&serde_json::to_string(&defaults)?)?;
    all.append(&mut serde_json::from_str(own)?);
    Ok(all)
}
