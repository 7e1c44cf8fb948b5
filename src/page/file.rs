//! A file of the site, listed now and made when it is written, so that no site is ever held whole.

use xxhash_rust::xxh3::xxh3_64;

use super::Address;
use super::shell::{Heading, Shell};
use crate::text::Html;

/// Stands near the start of what we write, so that our files can be told from the user's.
pub const SIGNATURE: &str = "eval-report";

pub struct File<'a> {
    pub address: Address,
    make: Box<dyn Fn(&Shell) -> String + Sync + Send + 'a>,
}

impl<'a> File<'a> {
    /// A page. `body` is given the page's own address, from which to make links.
    pub fn page(
        address: Address,
        heading: Heading,
        body: impl Fn(&Address) -> Html + Sync + Send + 'a,
    ) -> Self {
        let here = address.clone();
        Self { address, make: Box::new(move |shell| shell.wrap(&here, &heading, &body(&here))) }
    }

    pub fn data(address: Address, make: impl Fn() -> String + Sync + Send + 'a) -> Self {
        Self { address, make: Box::new(move |_| make()) }
    }

    /// A script that sets `window.<variable>` to some JSON. Unlike `fetch`, it also loads from disk.
    pub fn script_data(
        address: Address,
        variable: &'a str,
        json: impl Fn() -> String + Sync + Send + 'a,
    ) -> Self {
        Self::data(address, move || format!("/* {SIGNATURE} */\nwindow.{variable} = {};\n", json()))
    }

    /// A stylesheet or script, named by its content so that no browser keeps an old one.
    pub fn asset(stem: &str, extension: &str, content: impl Into<String>) -> Self {
        let content = content.into();
        let address = Address::fixed(&format!(
            "assets/{stem}-{:08x}.{extension}",
            xxh3_64(content.as_bytes()) >> 32
        ));
        Self::data(address, move || format!("/* {SIGNATURE} */\n{content}"))
    }

    pub fn make(&self, shell: &Shell) -> String {
        (self.make)(shell)
    }
}
