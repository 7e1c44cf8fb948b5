//! Setups that cross two or more settings, and what each setting does.
