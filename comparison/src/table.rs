//! The results, as Markdown.

use std::{fmt, time::Duration};

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    pictures: usize,
    mismatches: Vec<String>,
}

struct Row {
    level: String,
    /// Each with its heading.
    cells: Vec<(&'static str, String)>,
}

/// Tilewright's, then the peer's.
pub type Both<T> = [T; 2];

impl Table {
    pub fn add_times(&mut self, level: &str, work: &'static str, times: Both<Duration>) {
        self.add(level, work, times.map(|time| time.as_secs_f64() * 1000.0), " ms");
    }

    pub fn add(&mut self, level: &str, work: &'static str, [ours, theirs]: Both<f64>, unit: &str) {
        let [ratio, ours, theirs] = [theirs / ours, ours, theirs].map(rounded);
        let cell = format!("{ours} / {theirs}{unit} ({ratio}×)");
        eprintln!("{level}: {work}: {cell}");
        match self.rows.last_mut().filter(|row| row.level == level) {
            Some(row) => row.cells.push((work, cell)),
            None => self.rows.push(Row { level: level.to_owned(), cells: vec![(work, cell)] }),
        }
    }

    pub fn add_picture(&mut self, name: &str, mismatch: Option<String>) {
        self.pictures += 1;
        self.mismatches.extend(mismatch.map(|how| format!("{name}: {how}")));
    }

    pub fn pictures_agree(&self) -> bool {
        self.pictures > 0 && self.mismatches.is_empty()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "Each cell is Tilewright's figure, the peer's, and how many times less ours is."
        )?;
        let headings = |row: &Row| Vec::from_iter(row.cells.iter().map(|(work, _)| *work));
        for rows in self.rows.chunk_by(|a, b| headings(a) == headings(b)) {
            let headings = headings(&rows[0]);
            writeln!(
                out,
                "\n| Level | {} |\n|---|{}",
                headings.join(" | "),
                "---|".repeat(headings.len())
            )?;
            for Row { level, cells } in rows {
                let cells = Vec::from_iter(cells.iter().map(|(_, cell)| cell.as_str()));
                writeln!(out, "| {level} | {} |", cells.join(" | "))?;
            }
        }
        let same = self.pictures - self.mismatches.len();
        writeln!(out, "\n{same} of {} pairs of pictures agree.", self.pictures)?;
        self.mismatches.iter().try_for_each(|mismatch| writeln!(out, "{mismatch}"))
    }
}

fn rounded(number: f64) -> String {
    let decimals = [2.0, 20.0].into_iter().filter(|&limit| number < limit).count();
    format!("{number:.decimals$}")
}

/// For each side. Of two middle values, it takes the higher.
pub fn medians<T, V: Ord>(runs: &[Both<T>], value: impl Fn(&T) -> V) -> Both<V> {
    [0, 1].map(|side| {
        let mut values = Vec::from_iter(runs.iter().map(|both| value(&both[side])));
        values.sort();
        values.swap_remove(values.len() / 2)
    })
}

/// The median times of two pieces of work that take turns. Dropping a result is not timed.
pub fn in_turns<A, B>(
    turns: usize,
    mut ours: impl FnMut() -> crate::Result<A>,
    mut theirs: impl FnMut() -> crate::Result<B>,
) -> crate::Result<Both<Duration>> {
    fn time<T>(work: impl FnOnce() -> crate::Result<T>) -> crate::Result<Duration> {
        let start = std::time::Instant::now();
        work().map(|_| start.elapsed())
    }
    let times = (0..turns).map(|_| Ok([time(&mut ours)?, time(&mut theirs)?]));
    let times: Vec<_> = times.collect::<crate::Result<_>>()?;
    Ok(medians(&times, |&time| time))
}
