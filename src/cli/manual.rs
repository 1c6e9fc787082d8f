//! `btsolve completions` and `btsolve man`, both made from the flags' own descriptions.

use std::fs;
use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::arguments::CommandLine;
use super::exit::Halt;

#[derive(Args)]
pub struct CompletionsArguments {
    /// The shell that is to read the script
    shell: Shell,
}

#[derive(Args)]
pub struct ManArguments {
    /// Where to write btsolve.1 and a page for each subcommand, such as ~/.local/share/man/man1
    folder: Option<PathBuf>,
}

pub fn completions(arguments: &CompletionsArguments, out: &mut Vec<u8>) -> Result<(), Halt> {
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), env!("CARGO_BIN_NAME"), out);
    Ok(())
}

pub fn man(arguments: &ManArguments, out: &mut Vec<u8>) -> Result<(), Halt> {
    let command = CommandLine::command();
    // A page has no place of its own for what opens the help.
    let opening = command.get_about().into_iter().chain(command.get_before_help());
    let description = opening.map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
    let command = command.long_about(description);
    match &arguments.folder {
        None => clap_mangen::Man::new(command).render(out).map_err(|error| Halt::Refused(error.to_string())),
        Some(folder) => fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Halt::Refused(format!("cannot write to {}: {error}", folder.display()))),
    }
}
