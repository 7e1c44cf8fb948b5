//! NumPy's `.npy` files.

use std::io;

use half::f16;
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar};

use crate::import::InputFile;
use crate::model::Problem;

const MAGIC: &[u8] = b"\x93NUMPY";

pub fn is_npy(file: &InputFile) -> bool {
    file.head().starts_with(MAGIC) || file.has_extension(&["npy"])
}

/// The rows, or None when the array is not a table of floats.
pub fn vectors(file: &InputFile) -> Result<Option<Vec<Vec<f32>>>, Problem> {
    let broken = |cause: String| file.problem(cause, "Save it again with numpy.save.");
    let unreadable = |error: io::Error| broken(format!("is not a whole NumPy file: {error}"));
    let bytes = file.bytes()?;
    let text = header_text(&bytes).ok_or_else(|| broken("is not a whole NumPy file".into()))?;
    // The header's parser takes exponential time on nested brackets, and overflows on a huge shape.
    let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
    if count(b"{[(") > 2 || count(b"0123456789") > u64::MAX.ilog10() as usize {
        return Ok(None);
    }
    let mut data = &bytes[..];
    let header = NpyHeader::from_reader(&mut data).map_err(unreadable)?;
    let (DType::Plain(number), &[rows, width]) = (header.dtype(), header.shape()) else {
        return Ok(None);
    };
    let size = number.size_field();
    if number.type_char() != TypeChar::Float || size > 8 || rows == 0 || width == 0 {
        return Ok(None);
    }
    let whole_rows = data.len() as u64 / size / width;
    if whole_rows < rows {
        return Err(broken(format!("is cut off after {whole_rows} of its {rows} rows")));
    }
    let (rows, width, order) = (rows as usize, width as usize, header.order());
    let array = NpyFile::with_header(header, data);
    let flat = match size {
        2 => array.into_vec().map(|flat| flat.into_iter().map(f16::to_f32).collect()),
        4 => array.into_vec(),
        _ => array.into_vec().map(|flat| flat.into_iter().map(|own: f64| own as f32).collect()),
    };
    let flat: Vec<f32> = flat.map_err(unreadable)?;
    let row = |row: usize| match order {
        Order::C => flat[row * width..][..width].to_vec(),
        Order::Fortran => flat[row..].iter().step_by(rows).copied().collect(),
    };
    Ok(Some((0..rows).map(row).collect()))
}

/// The Python dict that gives the array's type and shape. Its length follows the format's version.
fn header_text(bytes: &[u8]) -> Option<&[u8]> {
    match *bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, ref rest @ ..] => rest.get(..u16::from_le_bytes([a, b]).into()),
        [_, _, a, b, c, d, ref rest @ ..] => rest.get(..u32::from_le_bytes([a, b, c, d]) as usize),
        _ => None,
    }
}
