//! Carries out a plan on a TMX file.

use roxmltree::{Document, Node, ParsingOptions};

use super::{
    SHARED_STYLE,
    cell_data::Encoding,
    element::{Element, escaped},
    parts::Parts,
    plan::{LayerPlan, NextIds, plan},
};
use crate::{Change, ExportError, output::failure_at, relocation::Relocation, splice::Splices};

pub(super) fn rewrite(
    text: &str,
    change: Change,
    parts: &mut Parts,
) -> Result<String, ExportError> {
    // Old maps name a DTD, which is never fetched.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| ExportError::Unreadable(error.to_string()))?;
    let (map, mut layers) = (document.root_element(), Vec::new());
    collect_layers(map, &mut layers);
    let counter = |name| map.attribute(name).and_then(|id| id.trim().parse().ok()).unwrap_or(1);
    let next = NextIds { layer: counter("nextlayerid"), object: counter("nextobjectid") };
    let failure = failure_at(parts.relocation.to);
    let plan = plan(change, layers.len(), next, parts).map_err(&failure)?;

    let mut out = Splices::new(text);
    declare_utf8(&mut out, text);
    relocate(&mut out, map, parts.relocation);
    for (name, next) in [("nextlayerid", plan.next.layer), ("nextobjectid", plan.next.object)] {
        map.attribute_node(name)
            .into_iter()
            .for_each(|old| out.replace(old.range_value(), next.to_string()));
    }
    // Tilesets have to come before the layers that use them.
    let mut new = plan.tilesets;
    match children(map, "tileset").last() {
        Some(last) => add_after(&mut out, last, new.drain(..)),
        None => {
            layers.first().into_iter().for_each(|&first| add_before(&mut out, first, new.drain(..)))
        }
    }
    for (node, layer) in layers.into_iter().zip(plan.layers) {
        if let Some((old, gids)) = children(node, "data").next().zip(layer.gids.as_ref()) {
            let [encoding, compression] =
                ["encoding", "compression"].map(|name| old.attribute(name).unwrap_or_default());
            let data = Encoding(encoding, compression).data(gids).map_err(&failure)?;
            // Its own attributes stay, whatever they are.
            let xml = data.to_xml(&out.line_break_at(old.range().start));
            let inside = xml.split_once('>').map_or("", |(_, rest)| rest);
            let start = old
                .attributes()
                .map(|own| own.range().end)
                .max()
                .unwrap_or(old.range().start + "<data".len());
            out.replace(
                start..old.range().end,
                if inside.is_empty() { "/>".to_owned() } else { format!(">{inside}") },
            );
        }
        let data = layer.gids.as_ref().filter(|_| children(node, "data").next().is_none());
        let data = data.map(|gids| Encoding::CSV.data(gids)).transpose();
        change_layer(&mut out, node, layer, data.map_err(&failure)?);
    }
    add_inside(&mut out, map, new.into_iter().chain(plan.on_top).collect());
    Ok(out.finish())
}

/// The copy is UTF-8, whatever the original was.
fn declare_utf8(out: &mut Splices, text: &str) {
    let declaration = text.split_once("?>").filter(|_| text.starts_with("<?xml"));
    let declaration = declaration.map_or("", |(own, _)| own).to_ascii_lowercase();
    if let Some(start) = declaration.find("utf-16")
        && let Some(length) = declaration[start..].find(['"', '\''])
    {
        out.replace(start..start + length, "UTF-8".to_owned());
    }
}

fn children<'a, 'text>(
    node: Node<'a, 'text>,
    tag: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

fn collect_layers<'a, 'text>(parent: Node<'a, 'text>, layers: &mut Vec<Node<'a, 'text>>) {
    for child in parent.children() {
        if matches!(child.tag_name().name(), "layer" | "objectgroup" | "imagelayer" | "group") {
            layers.push(child);
            collect_layers(child, layers);
        }
    }
}

fn relocate(out: &mut Splices, map: Node, relocation: &Relocation) {
    for node in map.descendants() {
        let name = match node.tag_name().name() {
            "tileset" | "image" => "source",
            "object" => "template",
            "export" => "target",
            "property" | "item" if node.attribute("type") == Some("file") => "value",
            _ => continue,
        };
        let Some(reference) = node.attribute_node(name) else { continue };
        if let Some(moved) = relocation.moved(reference.value()) {
            out.replace(reference.range_value(), escaped(&moved));
        }
    }
}

fn change_layer(out: &mut Splices, node: Node, plan: LayerPlan, new_data: Option<Element>) {
    if plan.remove {
        return remove(out, node);
    }
    let mut inside = Vec::new();
    match children(node, "properties").next() {
        Some(list) => {
            let is_replaced = |old: &Node| {
                plan.properties.iter().any(|new| new.get("name").as_str() == old.attribute("name"))
            };
            children(list, "property").filter(is_replaced).for_each(|old| remove(out, old));
            add_inside(out, list, plan.properties);
        }
        None => inside.extend(Element::new("properties").holding(plan.properties).if_filled()),
    }
    children(node, "object")
        .zip(plan.kept_objects)
        .filter(|(_, kept)| !kept)
        .for_each(|(old, _)| remove(out, old));
    add_inside(out, node, inside.into_iter().chain(new_data).chain(plan.new_objects).collect());
    let style = || SHARED_STYLE.into_iter().filter_map(|name| Some((name, node.attribute(name)?)));
    let styled =
        |layer| style().fold(layer, |layer: Element, (name, value)| layer.with(name, value));
    add_after(out, node, plan.above.into_iter().map(styled));
}

/// With the white space before it.
fn remove(out: &mut Splices, node: Node) {
    out.replace(out.text[..node.range().start].trim_end().len()..node.range().end, "");
}

fn add_after(out: &mut Splices, node: Node, new: impl Iterator<Item = Element>) {
    let line = out.line_break_at(node.range().start);
    new.for_each(|element| out.insert(node.range().end, line.clone() + &element.to_xml(&line)));
}

fn add_before(out: &mut Splices, node: Node, new: impl Iterator<Item = Element>) {
    let line = out.line_break_at(node.range().start);
    new.for_each(|element| out.insert(node.range().start, element.to_xml(&line) + &line));
}

/// As its last children.
fn add_inside(out: &mut Splices, node: Node, new: Vec<Element>) {
    if new.is_empty() {
        return;
    }
    let (range, line) = (node.range(), out.line_break_at(node.range().start));
    let inner = format!("{} ", if line.is_empty() { "\n" } else { &line });
    let xml: String = new.iter().map(|element| inner.clone() + &element.to_xml(&inner)).collect();
    match out.text[..range.end].strip_suffix("/>") {
        Some(open) => {
            out.replace(open.len()..range.end, format!(">{xml}{line}</{}>", node.tag_name().name()))
        }
        None => {
            let closing = out.text[..range.end].rfind("</").unwrap_or(range.end);
            out.insert(out.text[..closing].trim_end().len(), xml);
        }
    }
}
