//! `floor RUNS SITE COPY`: the least that a render could do. Prints the seconds that one thread
//! takes to parse each JSON file in RUNS and to write the bytes of SITE into COPY.

use std::error::Error;
use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [runs, site, copy] = folders.as_slice() else {
        return Err("run benches/run.py, which calls this".into());
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(site) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let target = copy.join(entry.path().strip_prefix(site)?);
            fs::create_dir_all(target.parent().unwrap_or(copy))?;
            files.push((target, fs::read(entry.path())?));
        }
    }

    let start = Instant::now();
    for entry in fs::read_dir(runs)? {
        let text = fs::read_to_string(entry?.path())?;
        black_box(serde_json::from_str::<serde_json::Value>(&text)?);
    }
    for (target, bytes) in &files {
        fs::write(target, bytes)?;
    }
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
