//! Every run by date, with what changed from the one before.
