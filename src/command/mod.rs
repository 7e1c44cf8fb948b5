//! The command line: one short file for each subcommand, which only wires things together.

mod check;
mod compare;
mod console;
mod input;
mod map;
mod render;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Console;

#[derive(Parser)]
#[command(name = "report", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Args),
    Compare(compare::Args),
    Check(check::Args),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let outcome = match cli.command {
        Command::Render(args) => render::run(args, &console),
        Command::Compare(args) => compare::run(args, &console),
        Command::Check(args) => check::run(args, &console),
    };
    outcome.unwrap_or_else(|problems| {
        console.problems(&problems);
        ExitCode::from(2)
    })
}
