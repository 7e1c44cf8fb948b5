//! `report serve`.

mod server;
mod site_files;
mod watch;

use std::process::ExitCode;
use std::sync::{Arc, RwLock};
use std::time::SystemTime;

use super::{Console, input, render};
use crate::config::Config;
use crate::model::{Problem, Problems};
use crate::text::words::counted;
use server::{Preview, Server};
use site_files::SiteFiles;
use watch::Snapshot;

/// Preview the site, and render it again whenever a run or the config changes
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  report serve
  report serve evals/ --port 0")]
pub struct Args {
    #[command(flatten)]
    input: input::Args,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// The folder to write to [default: output]
    #[arg(short, long, value_name = "DIR")]
    output: Option<std::path::PathBuf>,
    /// Leave out the embedding map
    #[arg(long)]
    no_map: bool,
}

impl Args {
    fn config(&self) -> Result<Config, Problem> {
        let mut config = self.input.config()?;
        config.output = self.output.clone().or(config.output);
        config.map.skip |= self.no_map;
        Ok(config)
    }
}

pub fn run(args: Args, console: &Console) -> Result<ExitCode, Problems> {
    let server = Server::bind(args.port)?;
    let look = || Snapshot::of(args.config());
    let mut seen = look();
    let render = |seen: &mut Snapshot| {
        let started = SystemTime::now();
        let rendered = attempt(&args, console);
        seen.catch_up(look(), started);
        rendered
    };
    let preview = Arc::new(RwLock::new(Preview::new(render(&mut seen))));
    console.result(&format!("Serving {} until you press Ctrl+C\n", server.url()))?;
    server.start(Arc::clone(&preview));
    loop {
        seen = seen.next_change(look);
        // Requests wait for the lock, so that none sees a half-written site.
        let mut preview = preview.write().expect("only this thread writes");
        preview.replace(render(&mut seen));
    }
}

/// Renders, and tells the terminal how it went.
fn attempt(args: &Args, console: &Console) -> Result<SiteFiles, Problems> {
    let rendered = args.config().map_err(Problems::from).and_then(|config| {
        let runs = render::render(&input::study(&config, console)?, &config, console)?;
        console.note(&format!("rendered {}", counted(runs, "run")));
        Ok(SiteFiles::in_folder(config.output()))
    });
    rendered.inspect_err(|problems| console.problems(problems))
}
