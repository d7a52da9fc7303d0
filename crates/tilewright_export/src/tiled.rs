//! Tiled's maps. What has to change is planned once, and then written as XML or as JSON.

mod cell_data;
mod element;
mod in_json;
mod in_xml;
mod new_map;
mod parts;
mod plan;
mod style;
mod terrain;

use std::path::PathBuf;

pub(crate) use self::{new_map::new_map, parts::hex};
use crate::{Change, ExportError, relocation::Relocation};

/// The attributes of a layer that the layers of its pieces share.
const SHARED_STYLE: [&str; 6] =
    ["opacity", "visible", "tintcolor", "parallaxx", "parallaxy", "mode"];

pub(crate) fn rewrite(
    text: &str,
    change: Change,
    relocation: &Relocation,
    companions: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<String, ExportError> {
    rewrite_with(text, change, parts::Parts::new(change.after, relocation, companions))
}

fn rewrite_with(
    text: &str,
    change: Change,
    mut parts: parts::Parts,
) -> Result<String, ExportError> {
    let relocation = parts.relocation;
    if text.trim_start().starts_with('{') {
        relocation.expect_extension(&["tmj", "json"])?;
        in_json::rewrite(text, change, &mut parts)
    } else {
        relocation.expect_extension(&["tmx", "xml"])?;
        in_xml::rewrite(text, change, &mut parts)
    }
}
