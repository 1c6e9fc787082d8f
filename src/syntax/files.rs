//! Finding and reading model files: on disk, or else among those shipped in the binary.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Builder, ShippedModel, grammar};
use crate::error::{Error, Fallible, Fault, Source, Span};
use crate::limits::{MODEL_BYTES, NESTING};

#[derive(Clone, PartialEq)]
pub enum Origin {
    Disk(PathBuf),
    Shipped(&'static str),
    Memory,
}

impl Origin {
    fn same_file(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Disk(a), Self::Disk(b)) => a.canonicalize().ok() == b.canonicalize().ok(),
            _ => self == other,
        }
    }
}

/// The model that a user means by `path`. A file comes before a shipped model, but a folder does not.
pub fn open(path: &Path) -> Result<(Source, Origin), Error> {
    let read = |path: &Path| match read_model(path) {
        Ok(source) => Ok((source, Origin::Disk(path.into()))),
        Err(error) => Err(Error::new(format!("cannot read {}: {error}", path.display()))),
    };
    let bare_name = path.to_str().filter(|_| path.file_name() == Some(path.as_os_str()));
    let Some(name) = bare_name.filter(|_| !is_file(path)) else { return read(path) };
    let completed = path.with_added_extension("bt");
    match ShippedModel::find(name) {
        _ if is_file(&completed) => read(&completed),
        Some(model) => Ok((model.source(), Origin::Shipped(model.name))),
        None => read(path).map_err(|error| error.with_help(ShippedModel::advice(name))),
    }
}

/// Pipes count as files.
fn is_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_dir())
}

fn read_model(path: &Path) -> io::Result<Source> {
    let mut bytes = Vec::with_capacity(8 << 10);
    crate::decoded(std::fs::File::open(path)?).take(MODEL_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Source { name: path.display().to_string(), text: String::from_utf8_lossy(&bytes).into() })
}

impl Builder<'_> {
    pub(super) fn file(&mut self, mut source: Source, origin: Origin) -> Fallible<()> {
        if source.text.len() > MODEL_BYTES {
            let megabytes = MODEL_BYTES >> 20;
            return Err(Fault::new(format!("{} is larger than the limit of {megabytes} MB", source.name))
                .help("put the data in a data file, and read it with `given`"));
        }
        if source.text.contains('\r') {
            source.text = source.text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let (file, text) = (self.tree.sources.len() as u32, source.text.clone());
        self.tree.sources.push(source);
        if let Some((start, odd)) = text.match_indices([char::REPLACEMENT_CHARACTER, '\0']).next() {
            let span = Span { file, start: start as u32, end: (start + odd.len()) as u32 };
            return Err(Fault::new("this is not text in UTF-8").at(span).help("save the file as UTF-8"));
        }
        self.included.push(origin.clone());
        self.open_files.push((file, origin));
        for node in grammar::parse(&text, file)? {
            self.top_statement(node)?;
        }
        self.open_files.pop();
        Ok(())
    }

    pub(super) fn include(&mut self, name: &str) -> Fallible<()> {
        if self.open_files.len() > NESTING {
            return Err(Fault::new(format!("`use` nests deeper than the limit of {NESTING}")));
        }
        let (source, origin) = self.find(name)?;
        if self.included.iter().any(|other| other.same_file(&origin)) {
            Ok(())
        } else {
            self.file(source, origin)
        }
    }

    fn find(&self, name: &str) -> Fallible<(Source, Origin)> {
        let shipped = ShippedModel::find(name).filter(|_| name.ends_with(".bt"));
        if let Some((_, includer @ Origin::Disk(beside))) = self.open_files.last() {
            let path = beside.with_file_name("").join(name);
            let origin = Origin::Disk(path.clone());
            // A variant may bear the name of the shipped model that it builds on.
            if path.exists() && !(origin.same_file(includer) && shipped.is_some()) {
                let unreadable = |error| Fault::new(format!("cannot read {}: {error}", path.display()));
                return Ok((read_model(&path).map_err(unreadable)?, origin));
            }
        }
        if let Some(model) = shipped {
            return Ok((model.source(), Origin::Shipped(model.name)));
        }
        let help = match ShippedModel::nearest(name) {
            Some(shipped) => format!("did you mean \"{shipped}.bt\"?"),
            None => "`use` looks beside this file, then among the shipped models".into(),
        };
        Err(Fault::new(format!("there is no model \"{name}\"")).help(help))
    }
}
