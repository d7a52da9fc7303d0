//! Lifts the lists of tiles out of a file, before the rest is parsed as JSON. They are nearly all of
//! a large file, and reading them in the one form that the editor writes is several times faster.
//! A list in any other form stays in the text.

use std::fmt::Write;

use memchr::{memchr_iter, memmem};

use super::json::{Level, Tile, TileData};

pub(super) struct TileLists(Vec<Vec<Tile>>);

impl TileLists {
    /// In the text that it returns, each list has given way to its number. Lines stay where they were.
    pub(super) fn lift(text: &str) -> (Self, String) {
        const NAME_END: &str = "Tiles\"";
        let (mut lists, mut lean, mut copied, mut searched) = (Vec::new(), String::new(), 0, 0);
        let finder = memmem::Finder::new(NAME_END);
        while let Some(found) = finder.find(&text.as_bytes()[searched..]) {
            let name_end = searched + found + NAME_END.len();
            let mut rest = Scanner(&text.as_bytes()[name_end..]);
            searched = name_end;
            let is_list = ["\"gridTiles\"", "\"autoLayerTiles\""]
                .iter()
                .any(|name| text[..name_end].ends_with(name));
            let Some(tiles) = is_list.then(|| rest.list()).flatten() else { continue };
            searched = text.len() - rest.0.len();
            _ = write!(lean, "{} lifted\":{} ", &text[copied..name_end - 1], lists.len());
            let breaks = memchr_iter(b'\n', &text.as_bytes()[name_end..searched]).count();
            lean.extend(std::iter::repeat_n('\n', breaks));
            lists.push(tiles);
            copied = searched;
        }
        (Self(lists), lean + &text[copied..])
    }

    /// Gives a level that was parsed from that text its tiles.
    pub(super) fn put_back(&mut self, level: &mut Level) {
        for layer in level.layer_instances.iter_mut().flatten() {
            for (number, tiles) in [
                (layer.lifted_auto_layer_tiles, &mut layer.auto_layer_tiles),
                (layer.lifted_grid_tiles, &mut layer.grid_tiles),
            ] {
                if let Some(lifted) = number.and_then(|number| self.0.get_mut(number)) {
                    *tiles = std::mem::take(lifted);
                }
            }
        }
    }
}

/// What is left to read. A method gives `None` for anything unexpected.
struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    fn list(&mut self) -> Option<Vec<Tile>> {
        let mut tiles = Vec::new();
        self.take(b":").and_then(|()| self.take(b"["))?;
        while self.take(b"]").is_none() {
            if !tiles.is_empty() {
                self.take(b",")?;
            }
            tiles.push(self.tile()?);
        }
        Some(tiles)
    }

    #[inline(always)]
    fn tile(&mut self) -> Option<Tile> {
        let px = [self.after(b"{", b"\"px\":")?.number_after(b"[")?, self.number_after(b",")?];
        self.after(b"]", b",")?.after(b"\"src\":", b"[")?.number()?;
        self.number_after(b",")?;
        let flips = self.after(b"]", b",")?.number_after(b"\"f\":")?.try_into().ok()?;
        let id = self.after(b",", b"\"t\":")?.number()?.try_into().ok()?;
        let first = self.after(b",", b"\"d\":")?.number_after(b"[")?;
        let second = if self.take(b",").is_some() { Some(self.number()?) } else { None };
        self.take(b"]")?;
        // In older files, a tile has no alpha.
        let alpha = if self.take(b",").is_some() { self.alpha()? } else { 1.0 };
        self.take(b"}")?;
        Some(Tile { px, id, flips, alpha, data: TileData([Some(first), second]) })
    }

    #[inline(always)]
    fn alpha(&mut self) -> Option<f32> {
        const LONGEST: usize = 64;
        self.take(b"\"a\":")?;
        let (number, rest) =
            self.0.split_at(self.0.iter().take(LONGEST).position(|&byte| byte == b'}')?);
        self.0 = rest;
        if number.trim_ascii() == b"1" { Some(1.0) } else { serde_json::from_slice(number).ok() }
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self, word: &[u8; N]) -> Option<()> {
        self.0 =
            self.0.strip_prefix(word).or_else(|| self.0.trim_ascii_start().strip_prefix(word))?;
        Some(())
    }

    #[inline(always)]
    fn after<const A: usize, const B: usize>(
        &mut self,
        first: &[u8; A],
        second: &[u8; B],
    ) -> Option<&mut Self> {
        self.take(first).and_then(|()| self.take(second)).map(|()| self)
    }

    #[inline(always)]
    fn number_after<const N: usize>(&mut self, word: &[u8; N]) -> Option<i32> {
        self.take(word).and_then(|()| self.number())
    }

    #[inline(always)]
    fn number(&mut self) -> Option<i32> {
        const MOST_DIGITS: usize = 9;
        self.0 = self.0.trim_ascii_start();
        let sign = if self.take(b"-").is_some() { -1 } else { 1 };
        let (mut number, mut digits) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.0.get(digits).filter(|_| digits < MOST_DIGITS) {
            (number, digits) = (number * 10 + i32::from(digit - b'0'), digits + 1);
        }
        let is_json = digits == 1 || (digits > 1 && self.0[0] != b'0');
        self.0 = &self.0[digits..];
        is_json.then_some(sign * number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lifted(list: &str) -> (Option<Vec<Tile>>, String) {
        let (mut lists, lean) = TileLists::lift(&format!("{{\"gridTiles\": {list},\n\"x\":1}}"));
        (lists.0.pop(), lean)
    }

    #[test]
    fn reads_what_a_json_parser_reads() {
        for list in [
            "[]",
            r#"[{"px":[16,-32],"src":[0,8],"f":3,"t":71,"d":[5],"a":1}]"#,
            "[\r\n\t{ \"px\": [0,8], \"src\": [0,8], \"f\": 0, \"t\": 1, \"d\": [12,400], \"a\": 0.25 },\r\n\t{ \"px\": [8,8], \"src\": [0,8], \"f\": 1, \"t\": 2, \"d\": [12,401] }\r\n]",
        ] {
            let (tiles, lean) = lifted(list);
            assert_eq!(tiles, Some(serde_json::from_str(list).unwrap()), "{list}");
            let breaks = "\n".repeat(list.lines().count() - 1);
            assert_eq!(lean, format!("{{\"gridTiles lifted\":0 {breaks},\n\"x\":1}}"));
        }
    }

    #[test]
    fn leaves_other_forms_and_faults_in_the_text() {
        let tile = r#"{"px":[16,32],"src":[0,8],"f":3,"t":71,"d":[5],"a":1}"#;
        for (old, new) in [
            ("\"f\":3,\"t\":71", "\"t\":71,\"f\":3"),
            ("71", "-1"),
            ("71", "7.1"),
            ("71", "071"),
            ("16", "1234567890"),
            ("\"f\":3", "\"f\":300"),
            ("[5]", "[5,6,7]"),
            ("1}", "1,\"new\":2}"),
            ("1}", "1},"),
        ] {
            let list = format!("[{}]", tile.replace(old, new));
            let (tiles, lean) = lifted(&list);
            assert!(tiles.is_none() && lean.contains(&list), "{list}");
        }
    }
}
