//! Any model that parses runs on its example, fails with an error, or stops when asked to.
#![no_main]

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use btsolve::{Data, Program, Stop};
use libfuzzer_sys::{Corpus, fuzz_target};

/// A model may rightly run for ever. One that runs on after the stop is a hang.
const PATIENCE: Duration = Duration::from_millis(200);

fuzz_target!(|text: &str| -> Corpus {
    let Ok(program) = Program::parse("model.bt", text) else { return Corpus::Reject };
    let (stop, (running, ended)) = (Stop::default(), mpsc::channel::<()>());
    let switch = stop.clone();
    let timer = std::thread::spawn(move || {
        if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            switch.request();
        }
    });
    if let Err(error) = btsolve_fuzz::solve(&program, Data::example(&program), stop) {
        btsolve_fuzz::report(&error);
    }
    drop(running);
    timer.join().unwrap();
    Corpus::Keep
});
