//! CSV and TSV, as people really save them.
