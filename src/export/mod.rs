//! Results for terminals, pull requests, spreadsheets and programs.

pub mod summary;
