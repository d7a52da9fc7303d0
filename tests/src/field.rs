//! Large levels: full ground, detail on a quarter of the cells and walls on two fifths.

use std::fmt::Write;

/// Tile id + 1 for each cell. Fields of different sizes agree where they overlap.
fn layers(side: u32) -> [(&'static str, Vec<u32>); 3] {
    let layer = |seed: u64, gid: fn(&mut fastrand::Rng) -> u32| {
        let row = |y| {
            let mut random = fastrand::Rng::with_seed(seed << 32 | u64::from(y));
            (0..side).map(move |_| gid(&mut random))
        };
        (0..side).flat_map(row).collect()
    };
    [
        ("ground", layer(1, |random| random.u32(10..=16))),
        ("detail", layer(2, |random| if random.u8(..4) == 0 { random.u32(17..=48) } else { 0 })),
        ("walls", layer(3, |random| if random.u8(..5) < 2 { 9 } else { 0 })),
    ]
}

/// A square Tiled map in CSV that uses `sheet.png`.
pub fn field_tmx(side: u32) -> String {
    let mut tmx = format!(
        r#"<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" tilecount="64" columns="8"><image source="sheet.png" width="128" height="128"/><tile id="8" type="wall"/></tileset>
"#
    );
    for (id, (name, gids)) in (1..).zip(layers(side)) {
        let rows: Vec<_> = gids
            .chunks(side as usize)
            .map(|row| row.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
            .collect();
        let data = rows.join(",\n");
        writeln!(tmx, "<layer id=\"{id}\" name=\"{name}\" width=\"{side}\" height=\"{side}\"><data encoding=\"csv\">\n{data}\n</data></layer>").unwrap();
    }
    tmx + "</map>\n"
}

/// The same level as the parts of an LDtk project that the importer needs.
pub fn field_ldtk(side: u32) -> String {
    let layer = |(uid, (name, gids)): (u32, (&str, Vec<u32>))| {
        let tile = |(cell, gid): (u32, u32)| {
            let (id, x, y) = (gid - 1, cell % side * 16, cell / side * 16);
            format!(
                r#"{{"px":[{x},{y}],"src":[{},{}],"f":0,"t":{id},"d":[{cell}],"a":1}}"#,
                id % 8 * 16,
                id / 8 * 16
            )
        };
        let tiles =
            (0..).zip(gids).filter(|&(_, gid)| gid != 0).map(tile).collect::<Vec<_>>().join(",");
        format!(
            r#"{{"__identifier":"{name}","__type":"Tiles","__cWid":{side},"__cHei":{side},"__gridSize":16,"__opacity":1,"__pxTotalOffsetX":0,"__pxTotalOffsetY":0,"__tilesetDefUid":1,"iid":"{name}","levelId":0,"layerDefUid":{uid},"pxOffsetX":0,"pxOffsetY":0,"visible":true,"optionalRules":[],"intGridCsv":[],"autoLayerTiles":[],"seed":1,"entityInstances":[],"gridTiles":[{tiles}]}}"#
        )
    };
    let layers =
        (10..).zip(layers(side).into_iter().rev()).map(layer).collect::<Vec<_>>().join(",\n");
    let pixels = side * 16;
    format!(
        r#"{{"jsonVersion":"1.5.3","defaultGridSize":16,"defs":{{"layers":[],"entities":[],"enums":[],"externalEnums":[],
"tilesets":[{{"__cWid":8,"__cHei":8,"identifier":"sheet","uid":1,"relPath":"sheet.png","pxWid":128,"pxHei":128,"tileGridSize":16,"spacing":0,"padding":0,"tags":[],"enumTags":[{{"enumValueId":"Wall","tileIds":[8]}}],"customData":[],"savedSelections":[]}}]}},
"levels":[{{"identifier":"field","iid":"field","worldX":0,"worldY":0,"pxWid":{pixels},"pxHei":{pixels},"layerInstances":[
{layers}]}}]}}"#
    )
}
