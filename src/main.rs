//! `report`: saved RAG and retrieval evaluation runs in, a static site and a verdict out.

mod analysis;
mod chart;
mod command;
mod config;
mod export;
mod import;
mod model;
mod page;
mod site;
mod stats;
mod text;

fn main() -> std::process::ExitCode {
    command::main()
}
