//! The flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct Puzzles {
    /// The rules: a .bt file, or the name of a shipped model
    pub model: PathBuf,
    /// Files of puzzles, or - for standard input [default: the model's example]
    pub data: Vec<PathBuf>,
    /// Set a `given` for every puzzle
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TextOrJson {
    /// For people to read
    Text,
    /// JSON Lines, for scripts
    Json,
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as n=8")?;
    Ok((name.trim().into(), value.into()))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 10 or 0.5")
}
