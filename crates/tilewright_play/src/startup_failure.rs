//! Bevy and winit panic where a machine lacks a display or a GPU, and cannot be asked beforehand.

use std::{panic, process};

const NO_WINDOW: &str = "help: `--screenshot OUT.png` needs no display";

/// Ends the program with advice instead of those panics.
pub(crate) fn explain_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.payload_as_str().and_then(explain) {
        Some(explanation) => {
            eprintln!("error: {explanation}");
            process::exit(1);
        }
        None => usual(panic),
    }));
}

fn explain(panic: &str) -> Option<String> {
    let lacks_library = panic.contains("LibraryOpenError") || panic.contains("libxkbcommon");
    let has_display = std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty());
    if lacks_library && has_display {
        Some(format!(
            "a window needs X11's libraries; on Debian, install libx11-xcb1, libxcursor1, libxi6 \
             and libxkbcommon-x11-0\n{NO_WINDOW}"
        ))
    } else if panic.starts_with("Failed to build event loop") {
        Some(format!("there is no display to open a window on\n{NO_WINDOW}"))
    } else if panic.starts_with("Unable to find a GPU") {
        Some(
            "there is no GPU to draw with; on Debian, mesa-vulkan-drivers gives one in software\n\
             help: `tilewright render FILE --game -o OUT.png` needs none"
                .to_owned(),
        )
    } else {
        None
    }
}
