//! Large levels: full ground, detail on a quarter of the cells and walls on two fifths.

use std::fmt::Write;

/// A square level on `sheet.png`. Fields of different sizes agree where they overlap.
#[derive(Clone)]
pub struct Field {
    side: u32,
    /// Bottom first: a name, and tile id + 1 for each cell.
    pub layers: Vec<(String, Vec<u32>)>,
}

/// A [`Field`] as a Tiled map.
pub fn field_tmx(side: u32) -> String {
    Field::new(side).tmx()
}

/// A [`Field`] as an LDtk project.
pub fn field_ldtk(side: u32) -> String {
    Field::new(side).ldtk()
}

impl Field {
    /// With the layers `ground`, `detail` and `walls`.
    pub fn new(side: u32) -> Self {
        Self { side, layers: Vec::new() }
            .with_layer("ground", |random| random.u32(10..=16))
            .with_layer(
                "detail",
                |random| if random.u8(..4) == 0 { random.u32(17..=48) } else { 0 },
            )
            .with_layer("walls", |random| if random.u8(..5) < 2 { 9 } else { 0 })
    }

    /// With one more layer on top, of random tiles.
    #[must_use]
    pub fn with_layer(
        mut self,
        name: &str,
        gid: impl Fn(&mut fastrand::Rng) -> u32 + Copy,
    ) -> Self {
        let (seed, side) = (self.layers.len() as u64 + 1, self.side);
        let row = |y| {
            let mut random = fastrand::Rng::with_seed(seed << 32 | u64::from(y));
            (0..side).map(move |_| gid(&mut random))
        };
        self.layers.push((name.to_owned(), (0..side).flat_map(row).collect()));
        self
    }

    /// With another tile in the middle of its top layer.
    #[must_use]
    pub fn edited(mut self) -> Self {
        let middle = (self.side / 2 * (self.side + 1)) as usize;
        self.layers.last_mut().into_iter().for_each(|(_, gids)| gids[middle] = 64);
        self
    }

    /// As a Tiled map in CSV.
    pub fn tmx(&self) -> String {
        let side = self.side;
        let mut tmx = format!(
            r#"<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" tilecount="64" columns="8"><image source="sheet.png" width="128" height="128"/><tile id="8" type="wall"/></tileset>
"#
        );
        for (id, (name, gids)) in (1..).zip(&self.layers) {
            let rows: Vec<_> = gids
                .chunks(side as usize)
                .map(|row| row.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
                .collect();
            let data = rows.join(",\n");
            writeln!(tmx, "<layer id=\"{id}\" name=\"{name}\" width=\"{side}\" height=\"{side}\"><data encoding=\"csv\">\n{data}\n</data></layer>").unwrap();
        }
        tmx + "</map>\n"
    }

    /// As the parts of an LDtk project that the importer needs.
    pub fn ldtk(&self) -> String {
        let side = self.side;
        let layer = |(uid, (name, gids)): (u32, &(String, Vec<u32>))| {
            let tile = |(cell, gid): (u32, u32)| {
                let (id, x, y) = (gid - 1, cell % side * 16, cell / side * 16);
                format!(
                    r#"{{"px":[{x},{y}],"src":[{},{}],"f":0,"t":{id},"d":[{cell}],"a":1}}"#,
                    id % 8 * 16,
                    id / 8 * 16
                )
            };
            let tiles = (0..)
                .zip(gids.iter().copied())
                .filter(|&(_, gid)| gid != 0)
                .map(tile)
                .collect::<Vec<_>>()
                .join(",");
            format!(
                r#"{{"__identifier":"{name}","__type":"Tiles","__cWid":{side},"__cHei":{side},"__gridSize":16,"__opacity":1,"__pxTotalOffsetX":0,"__pxTotalOffsetY":0,"__tilesetDefUid":1,"iid":"{name}","levelId":0,"layerDefUid":{uid},"pxOffsetX":0,"pxOffsetY":0,"visible":true,"optionalRules":[],"intGridCsv":[],"autoLayerTiles":[],"seed":1,"entityInstances":[],"gridTiles":[{tiles}]}}"#
            )
        };
        let layers =
            (10..).zip(self.layers.iter().rev()).map(layer).collect::<Vec<_>>().join(",\n");
        let pixels = side * 16;
        format!(
            r#"{{"jsonVersion":"1.5.3","defaultGridSize":16,"defs":{{"layers":[],"entities":[],"enums":[],"externalEnums":[],
"tilesets":[{{"__cWid":8,"__cHei":8,"identifier":"sheet","uid":1,"relPath":"sheet.png","pxWid":128,"pxHei":128,"tileGridSize":16,"spacing":0,"padding":0,"tags":[],"enumTags":[{{"enumValueId":"Wall","tileIds":[8]}}],"customData":[],"savedSelections":[]}}]}},
"levels":[{{"identifier":"field","iid":"field","worldX":0,"worldY":0,"pxWid":{pixels},"pxHei":{pixels},"layerInstances":[
{layers}]}}]}}"#
        )
    }
}
