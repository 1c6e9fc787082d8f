//! Finding and reading model files: on disk, or else among those shipped in the binary.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Builder, grammar};
use crate::error::{Fallible, Fault, Source, Span, nearest};
use crate::limits::{MODEL_BYTES, NESTING};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/models");

/// The file name and text of each shipped model.
pub fn shipped_models() -> impl Iterator<Item = (&'static str, &'static str)> {
    SHIPPED.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    Disk(PathBuf),
    Shipped(&'static str),
    Memory,
}

impl Origin {
    pub fn of(path: Option<PathBuf>) -> Self {
        path.map_or(Self::Memory, Self::Disk)
    }

    fn same_file(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Disk(a), Self::Disk(b)) => a.canonicalize().ok() == b.canonicalize().ok(),
            _ => self == other,
        }
    }
}

pub fn read_model(path: &Path) -> io::Result<Source> {
    let mut bytes = Vec::new();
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
        if let Some((_, includer @ Origin::Disk(beside))) = self.open_files.last() {
            let path = beside.with_file_name("").join(name);
            let origin = Origin::Disk(path.clone());
            // A variant may bear the name of the shipped model that it builds on.
            if path.exists() && !(origin.same_file(includer) && SHIPPED.contains(name)) {
                let unreadable = |error| Fault::new(format!("cannot read {}: {error}", path.display()));
                return Ok((read_model(&path).map_err(unreadable)?, origin));
            }
        }
        if let Some((name, text)) = shipped_models().find(|(shipped, _)| *shipped == name) {
            return Ok((Source { name: name.into(), text: text.into() }, Origin::Shipped(name)));
        }
        let help = match nearest(name, shipped_models().map(|(name, _)| name)) {
            Some(shipped) => format!("did you mean \"{shipped}\"?"),
            None => "`use` looks beside this file, then among the shipped models".into(),
        };
        Err(Fault::new(format!("there is no model \"{name}\"")).help(help))
    }
}
