//! One question, step by step.
