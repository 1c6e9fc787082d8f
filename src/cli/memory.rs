//! Makes a lack of memory exit as bad input does.
//!
//! Rust reports the allocation that failed, and aborts. Every other abort of this program follows a panic.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, panic};

use signal_hook::consts::SIGABRT;

use super::exit::Exit;

pub fn exit_when_exhausted() -> io::Result<()> {
    let is_sound = Arc::new(AtomicBool::new(true));
    signal_hook::flag::register_conditional_shutdown(
        SIGABRT,
        Exit::BadInput.code().into(),
        is_sound.clone(),
    )?;
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |about| {
        is_sound.store(false, Ordering::SeqCst);
        report(about);
    }));
    Ok(())
}
