//! btsolve
mod data;
mod error;
mod eval;
mod limits;
mod model;
mod program;
mod render;
mod syntax;
mod task;

pub use data::Data;

/// Text in UTF-8, or in UTF-16 with a byte-order mark, as UTF-8.
fn decoded(bytes: impl std::io::Read) -> impl std::io::Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}
