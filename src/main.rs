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

/// A render makes millions of small strings on all cores, at which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    command::main()
}
