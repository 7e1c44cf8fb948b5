//! `report compare`.

use std::process::ExitCode;

use super::{Console, input};
use crate::model::Problems;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode, Problems> {
    input::study(&args.input.config()?, console)?;
    Ok(ExitCode::SUCCESS)
}
