//! home_made
