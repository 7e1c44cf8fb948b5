//! Answers the browser, on loopback only.

use std::io::{ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, RwLock};

use askama::Template;
use percent_encoding::percent_decode_str;
use tiny_http::{HTTPVersion, Header, Method, Request, Response};

use super::SiteFiles;
use crate::model::{Problem, Problems};
use crate::text::Html;

/// No file of a site starts with a dot, so this hides none.
const VERSION_PATH: &str = "/.version";
const HTML: &str = "text/html; charset=utf-8";
const PLAIN: &str = "text/plain; charset=utf-8";

/// What the last render came to.
pub struct Preview {
    renders: u64,
    site: Result<SiteFiles, Problems>,
}

#[derive(Template)]
#[template(path = "serve/notice.html")]
struct Notice<'a> {
    title: &'a str,
    problems: &'a [Problem],
}

#[derive(Template)]
#[template(path = "serve/reload.html")]
struct Reload {
    path: &'static str,
    version: String,
}

struct Reply {
    status: u16,
    content_type: &'static str,
    body: Vec<u8>,
}

impl Reply {
    fn plain(status: u16, text: &str) -> Self {
        Self { status, content_type: PLAIN, body: text.into() }
    }
}

impl Preview {
    pub fn new(site: Result<SiteFiles, Problems>) -> Self {
        Self { renders: 1, site }
    }

    pub fn replace(&mut self, site: Result<SiteFiles, Problems>) {
        *self = Self { renders: self.renders + 1, site };
    }

    /// Holds the process's id, so that an open page also reloads after a restart.
    fn version(&self) -> String {
        format!("{}-{}", std::process::id(), self.renders)
    }

    fn reply(&self, url: &str) -> Reply {
        let path = url.split('?').next().unwrap_or_default();
        if path == VERSION_PATH {
            return Reply::plain(200, &self.version());
        }
        let site = match &self.site {
            Ok(site) => site,
            Err(problems) => return self.notice(500, "The site cannot be rendered", &problems.0),
        };
        let index = if path.ends_with('/') { "index.html" } else { "" };
        let path = percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy() + index;
        match (site.read(&path), content_type(&path)) {
            (Some(page), HTML) => self.page(200, &String::from_utf8_lossy(&page)),
            (Some(body), content_type) => Reply { status: 200, content_type, body },
            (None, _) => self.notice(404, "The site has no such page", &[]),
        }
    }

    fn notice(&self, status: u16, title: &str, problems: &[Problem]) -> Reply {
        self.page(status, &Html::of(&Notice { title, problems }).into_string())
    }

    /// The script goes into what is served, never into the files that get published.
    fn page(&self, status: u16, html: &str) -> Reply {
        let script = Html::of(&Reload { path: VERSION_PATH, version: self.version() });
        let (start, end) = html.split_at(html.rfind("</body>").unwrap_or(html.len()));
        Reply { status, content_type: HTML, body: format!("{start}{script}{end}").into_bytes() }
    }
}

pub struct Server {
    http: tiny_http::Server,
}

impl Server {
    pub fn bind(port: u16) -> Result<Self, Problem> {
        let problem = |cause: String| {
            Problem::new(cause, "Choose another with --port, or let `--port 0` pick a free one.")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            problem(match error.kind() {
                ErrorKind::AddrInUse => format!("port {port} is already in use"),
                _ => format!("port {port} cannot be used: {error}"),
            })
        })?;
        let http = tiny_http::Server::from_listener(listener, None);
        Ok(Self { http: http.map_err(|error| problem(error.to_string()))? })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.http.server_addr())
    }

    /// Answers in the background, each request on its own thread so that a stalled one holds up no other.
    pub fn start(self, preview: Arc<RwLock<Preview>>) {
        std::thread::spawn(move || {
            for request in self.http.incoming_requests() {
                let preview = Arc::clone(&preview);
                std::thread::spawn(move || answer(request, &preview));
            }
        });
    }
}

fn answer(request: Request, preview: &RwLock<Preview>) {
    let host = request.headers().iter().find(|header| header.field.equiv("Host"));
    let is_head = *request.method() == Method::Head;
    let reply = if !host.is_none_or(|host| is_loopback(host.value.as_str())) {
        Reply::plain(403, "This preview answers only as localhost or 127.0.0.1.\n")
    } else if !is_head && *request.method() != Method::Get {
        Reply::plain(405, "This preview is read-only.\n")
    } else {
        preview.read().expect("a panic while rendering ends the process").reply(request.url())
    };
    let headers = [
        ("Content-Type", reply.content_type),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
    ];
    let mut response = Response::from_data(reply.body).with_status_code(reply.status);
    for header in headers.iter().flat_map(|&(name, value)| Header::from_bytes(name, value)) {
        response.add_header(header);
    }
    // HTTP/1.0 makes the browser hang up: tiny_http can queue a new connection behind an idle one.
    let mut writer = request.into_writer();
    let written = response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None);
    // A browser that has already gone is no error.
    let _ = written.and_then(|()| writer.flush());
}

/// Another site could otherwise read the preview by pointing a name of its own at 127.0.0.1.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => HTML,
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("csv") => "text/csv; charset=utf-8",
        _ => PLAIN,
    }
}
