//! Data that is read more than once. What comes from a pipe is kept in memory.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::rc::Rc;

use btsolve::{Data, Program, Stop};

use super::console::SharedConsole;
use super::input;

pub struct Replay<'a> {
    sources: Vec<Source<'a>>,
    settings: &'a [(String, String)],
}

enum Source<'a> {
    File(&'a PathBuf),
    /// If the reading failed, that is reported where the bytes end.
    Kept {
        name: String,
        bytes: Rc<[u8]>,
        failure: Option<String>,
    },
}

struct Ending(Option<String>);

impl Read for Ending {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.clone().map_or(Ok(0), |failure| Err(io::Error::other(failure)))
    }
}

impl<'a> Replay<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        settings: &'a [(String, String)],
        console: &SharedConsole,
        stop: &Stop,
    ) -> Self {
        let source = |path: &'a PathBuf| {
            let Some(name) = input::stream_name(path) else { return Source::File(path) };
            let (mut stream, mut bytes) = (input::Stream::new(path, console, stop), Vec::new());
            let failure = loop {
                match stream.by_ref().take(1 << 20).read_to_end(&mut bytes) {
                    Ok(0) => break None,
                    Ok(_) if stop.requested() => break Some("stopped".into()),
                    Ok(_) => {}
                    Err(error) => break Some(error.to_string()),
                }
            };
            Source::Kept { name, bytes: bytes.into(), failure }
        };
        Self { sources: paths.iter().map(source).collect(), settings }
    }

    /// From its start.
    pub fn data(&self, program: &Program, stop: &Stop) -> Data {
        let files = self.sources.iter().map(|source| match source {
            Source::File(path) => Data::file(path),
            Source::Kept { name, bytes, failure } => {
                Data::reader(name, Cursor::new(bytes.clone()).chain(Ending(failure.clone())))
            }
        });
        input::joined_or_example(program, files.collect(), self.settings, stop)
    }
}
