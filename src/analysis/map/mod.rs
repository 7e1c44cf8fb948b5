//! Vectors laid out in two dimensions.

#[derive(Debug)]
pub struct Map {}
