use std::io::{self, Write};

use tilewright_level::Diagnostic;

/// Tells of faults beside a command's own result.
pub(crate) fn mention<'a>(faults: impl IntoIterator<Item = &'a Diagnostic>) {
    faults.into_iter().for_each(|fault| anstream::eprintln!("{fault}"));
}

pub(crate) fn write_json(value: &impl serde::Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Drops what a closed pipe no longer takes, so that `| head` leaves the exit code alone.
pub(crate) struct UntilClosed<W>(pub W);

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    result.or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(otherwise),
        kind => Err(io::Error::new(kind, format!("the result cannot be written: {error}"))),
    })
}

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}
