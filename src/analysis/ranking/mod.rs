//! Ranking metrics, as trec_eval defines them.
