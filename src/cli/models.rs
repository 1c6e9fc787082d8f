//! `btsolve models [NAME]`: lists the shipped models, or prints one.

use btsolve::ShippedModel;
use clap::Args;

use super::append;
use super::exit::Halt;

#[derive(Args)]
pub struct ModelsArguments {
    /// The model to print, with its rules, its data format and an example
    name: Option<String>,
}

pub fn run(arguments: &ModelsArguments, out: &mut Vec<u8>) -> Result<(), Halt> {
    if let Some(name) = &arguments.name {
        out.extend(ShippedModel::named(name).map_err(Halt::Failed)?.text.as_bytes());
        return Ok(());
    }
    let width = ShippedModel::all().map(|model| model.name.len()).max().unwrap_or(0);
    for model in ShippedModel::all() {
        append(out, format_args!("{:width$}  {}\n", model.name, model.description()));
    }
    Ok(())
}
