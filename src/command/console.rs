//! Where words go: results to stdout; warnings, errors and progress to stderr.

use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::model::{Problem, Problems};
use crate::text::words::one_line;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub struct Console {
    quiet: bool,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet }
    }

    /// Prints to stdout, dropping colours where they are not wanted. A closed pipe is no error.
    pub fn result(&self, text: &str) -> Result<(), Problem> {
        let mut out = anstream::stdout().lock();
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Problem::new(
                format!("cannot write the result: {error}"),
                "Check where the output is sent.",
            )),
            _ => Ok(()),
        }
    }

    pub fn note(&self, text: &str) {
        self.chatter(format_args!("note: {}\n", one_line(text)));
    }

    pub fn warn(&self, text: &str) {
        self.chatter(format_args!("{WARNING}warning{WARNING:#}: {}\n", one_line(text)));
    }

    /// Replaces the progress line, on a terminal only. Empty text clears it.
    pub fn progress(&self, text: &str) {
        if !self.quiet && std::io::stderr().is_terminal() {
            let _ = write!(std::io::stderr(), "\r{:60}\r{}", "", one_line(text));
        }
    }

    pub fn problems(&self, problems: &Problems) {
        let mut out = anstream::stderr().lock();
        for problem in &problems.0 {
            let _ = writeln!(out, "{ERROR}error{ERROR:#}: {}", one_line(&problem.to_string()));
            for line in problem.remedy.lines().map(one_line) {
                // CI would read a quoted name that starts a line with `::` as a command.
                let bar = if line.trim_start().starts_with("::") { "| " } else { "" };
                let _ = writeln!(out, "{}", format!("  {bar}{line}").trim_end());
            }
        }
    }

    fn chatter(&self, line: std::fmt::Arguments) {
        if !self.quiet {
            let _ = anstream::stderr().write_fmt(line);
        }
    }
}
