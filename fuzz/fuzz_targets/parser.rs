//! Any text is a model or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = btsolve::Program::parse("model.bt", text) {
        btsolve_fuzz::report(&error);
    }
});
