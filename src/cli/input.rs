//! Reading from pipes and terminals, which may keep a reader waiting for any length of time.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use btsolve::{Data, Program, Stop};

use super::console::SharedConsole;

const CHUNK_BYTES: usize = 1 << 16;
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const BUSY_POLL_INTERVAL: Duration = Duration::from_millis(1);

type Chunk = io::Result<Vec<u8>>;

/// The puzzles of each file, or of standard input for `-`.
pub fn files(paths: &[PathBuf], console: &SharedConsole, stop: &Stop) -> Vec<Data> {
    let data = |path: &PathBuf| match stream_name(path) {
        Some(name) => Data::reader(&name, Stream::new(path, console, stop)),
        None => Data::file(path),
    };
    paths.iter().map(data).collect()
}

/// One file after another, under the settings of `-D`.
pub fn joined(files: Vec<Data>, settings: &[(String, String)], stop: &Stop) -> Data {
    let mut data = files.into_iter().fold(Data::default(), Data::chain);
    settings.iter().for_each(|(name, value)| data.set(name, value));
    data.stop_on(stop.clone());
    data
}

/// With no files and no settings, the model's example stands in.
pub fn joined_or_example(
    program: &Program,
    files: Vec<Data>,
    settings: &[(String, String)],
    stop: &Stop,
) -> Data {
    if files.is_empty() && settings.is_empty() {
        Data::example(program)
    } else {
        joined(files, settings, stop)
    }
}

/// What messages call a pipe or a terminal. `None` for a plain file.
pub fn stream_name(path: &Path) -> Option<String> {
    match is_stdin(path) {
        true => Some("stdin".into()),
        false => path.metadata().is_ok_and(|about| !about.is_file()).then(|| path.display().to_string()),
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn forward(mut input: impl Read, sender: &SyncSender<Chunk>) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        match input.read(&mut buffer) {
            Ok(length) if length == 0 || sender.send(Ok(buffer[..length].into())).is_err() => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
    }
}

/// Bytes that another thread waits for, so that this one can print its results and notice a stop.
pub struct Stream {
    start: Option<Box<dyn FnOnce() + Send>>,
    chunks: Receiver<Chunk>,
    chunk: io::Cursor<Vec<u8>>,
    console: SharedConsole,
    stop: Stop,
}

impl Stream {
    /// Nothing is opened or read before the first byte is asked for.
    pub fn new(path: &Path, console: &SharedConsole, stop: &Stop) -> Self {
        let path = path.to_owned();
        let (sender, chunks) = mpsc::sync_channel(2);
        let start = Box::new(move || {
            let read = match is_stdin(&path) {
                true => forward(io::stdin(), &sender),
                false => File::open(path).and_then(|file| forward(file, &sender)),
            };
            // Sending fails only when the run is over.
            let _ = read.map_err(|error| sender.send(Err(error)));
        });
        let (console, stop) = (console.clone(), stop.clone());
        Self { start: Some(start), chunks, chunk: io::Cursor::default(), console, stop }
    }

    /// Whoever writes the data may be waiting for the results so far.
    fn wait(&self) -> Result<Chunk, RecvTimeoutError> {
        let task = self.console.borrow().while_waiting.clone();
        let is_busy = task.is_some_and(|task| task());
        self.console.borrow_mut().flush();
        match is_busy {
            true => self.chunks.recv_timeout(BUSY_POLL_INTERVAL),
            false => {
                self.chunks.recv_timeout(POLL_INTERVAL).inspect_err(|_| self.console.borrow_mut().settle())
            }
        }
    }
}

impl Read for Stream {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if let Some(start) = self.start.take() {
            std::thread::Builder::new().spawn(start)?;
        }
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            match self.chunks.try_recv().or_else(|_| self.wait()) {
                Ok(chunk) => self.chunk = io::Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) if self.stop.requested() => {
                    return Err(io::Error::other("stopped"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.chunk.read(into)
    }
}
