//! Paired tests, intervals and power. Numbers in, numbers out.
