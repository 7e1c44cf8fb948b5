//! From a folder of runs to a published link.

mod serve;
