//! A [game](crate::game) that is running, as the comparison sees it.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
    time::Duration,
};

use serde::de::DeserializeOwned;

use crate::{
    Result,
    game::{Job, Measures, Motion},
};

pub struct Process {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Process {
    /// Returns once it has loaded and reloaded its level. From then on it rests until it is asked.
    pub fn start(job: &Job) -> Result<(Self, Measures)> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(["--play", &serde_json::to_string(job)?])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or("the game has no output")?);
        let mut process = Self { child, answers };
        let measures = process.answer()?;
        Ok((process, measures))
    }

    /// Over a short run.
    pub fn mean_frame(&mut self, motion: Motion) -> Result<Duration> {
        let input = self.child.stdin.as_mut().ok_or("the game has no input")?;
        writeln!(input, "{}", serde_json::to_string(&motion)?)?;
        self.answer()
    }

    fn answer<T: DeserializeOwned>(&mut self) -> Result<T> {
        let line = (&mut self.answers).lines().next().ok_or("the game has stopped")?;
        Ok(serde_json::from_str(&line?)?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
