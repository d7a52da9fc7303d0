//! An input is a few files, each after a line `=== NAME`. The first is the level, so its name picks
//! the reader.

#![no_main]

mod mutation;
mod play;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use tilewright_draw::Decoder;
use tilewright_import::{Memory, block_on};

/// Stands in for the examples' images, since decoders of other crates are not the subject.
const SHEET: &[u8] = include_bytes!("../../crates/tilewright_examples/examples/dig/assets/cave.png");

thread_local! {
    static DECODER: Decoder = Decoder::default();
}

fuzz_target!(|input: &[u8]| {
    let input = String::from_utf8_lossy(input);
    let files = || input.split("=== ").skip(1).filter_map(|file| file.split_once('\n'));
    let Some((path, _)) = files().next() else { return };
    let images = ["cave.png", "markers.png", "meadow.png", "towers.png"];
    let memory = images.iter().fold(Memory::default(), |memory, name| memory.with(name, SHEET));
    let mut memory = files().fold(memory, |memory, (name, text)| memory.with(name, text));
    let read = DECODER
        .with(|decoder| block_on(tilewright_check::check(&mut memory, path.as_ref(), decoder)));

    let levels: Vec<_> = read.project.iter().flat_map(|project| project.levels()).collect();
    let script = files().find(|(name, _)| *name == "edits");
    if let (Some(first), Some(last), Some((_, script))) = (levels.first(), levels.last(), script) {
        play::run([first, last], script.as_bytes());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutation::change_a_value(data, size, max_size, seed)
        .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, max_size))
});
