//! Inspect's `.eval` files: a zip with a header and one entry for each sample.

use std::io::{Cursor, Read};

use serde::de::DeserializeOwned;
use zip::ZipArchive;

use super::shape::{Log, Sample};
use crate::import::{InputFile, json, unpack};
use crate::model::Problem;

/// The most bytes that all of the entries may unpack to.
const UNPACKED_LIMIT: u128 = 4 << 30;
const ZIP: &[u8] = b"PK\x03\x04";
/// A log that is still being written has only the second.
const HEADERS: [&str; 2] = ["header.json", "_journal/start.json"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn read(file: &InputFile) -> Result<Option<Log>, Problem> {
    let claims_to_be_log = file.has_extension(&["eval"]);
    let opens_as_log =
        || HEADERS.iter().any(|name| memchr::memmem::find(file.head(), name.as_bytes()).is_some());
    if !file.head().starts_with(ZIP) || !(claims_to_be_log || file.named || opens_as_log()) {
        return Ok(None);
    }
    let bytes = file.bytes()?;
    let mut archive = ZipArchive::new(Cursor::new(&*bytes)).map_err(damaged)?;
    let Some(header) = HEADERS.iter().find_map(|name| archive.index_for_name(name)) else {
        return Ok(None);
    };
    let count = archive.len();
    let size = |index| archive.by_index_raw(index).map(|entry| u128::from(entry.size()));
    let unpacked: u128 = (0..count).map(size).sum::<Result<_, _>>().map_err(damaged)?;
    if unpacked > UNPACKED_LIMIT {
        return Err(Problem::new(
            format!("unpacks to more than {} GB, the limit for one log", UNPACKED_LIMIT >> 30),
            "Split the evaluation, or leave the file out with --exclude.",
        ));
    }
    let mut log: Log = entry(&mut archive, header)?;
    let mut samples = Vec::new();
    for index in 0..count {
        let name = name(&archive, index);
        if name.starts_with("samples/") && name.ends_with(".json") {
            let mut sample: Sample = entry(&mut archive, index)?;
            sample.resolve_attachments();
            samples.push(sample);
        }
    }
    log.samples = Some(samples);
    Ok(Some(log))
}

fn name(archive: &Archive, index: usize) -> String {
    archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned()
}

fn entry<T: DeserializeOwned>(archive: &mut Archive, index: usize) -> Result<T, Problem> {
    let name = name(archive, index);
    let mut parse = || {
        let entry = archive.by_index(index).map_err(damaged)?;
        // Reading one byte past the stated size reaches the checksum, and stops an entry that lies.
        let size = entry.size();
        let bytes = unpack(entry.take(size.saturating_add(1)), size)?;
        let mut text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        json::mend_surrogates(&mut text);
        json::parse(&text)
    };
    parse().map_err(|problem| {
        let place = [Some(name), problem.place.clone()].into_iter().flatten();
        problem.at(place.collect::<Vec<_>>().join(", "))
    })
}

fn damaged(error: zip::result::ZipError) -> Problem {
    Problem::new(
        format!("the archive is damaged or cut off ({error})"),
        "Copy or save it again, or leave it out with --exclude.",
    )
}
