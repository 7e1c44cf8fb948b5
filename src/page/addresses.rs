//! The addresses of a suite's pages, and of each answer on its run's pages.

use rayon::prelude::*;
use typed_index_collections::TiVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Address;
use super::order::Order;
use crate::analysis::{MetricId, QuestionId, RunId, Study, Suite};
use crate::model::Attempt;
use crate::text::slug::slug;

pub struct Addresses<'a> {
    study: &'a Study,
    /// For each suite and question, its name in addresses and anchors.
    slugs: Vec<TiVec<QuestionId, String>>,
    /// For each suite, a digest of its questions in their order.
    versions: Vec<String>,
    /// For each suite and run, where its attempts stand on its pages.
    orders: Vec<TiVec<RunId, Order>>,
}

impl<'a> Addresses<'a> {
    /// `weight` gives the most bytes that an attempt can take on a page.
    pub fn new(study: &'a Study, weight: fn(&Attempt) -> usize) -> Self {
        let slugs = |suite: &Suite| {
            suite.questions.iter().map(|question| slug(&question.key)).collect::<Vec<_>>()
        };
        let orders = |suite: &Suite| {
            (0..suite.runs.len())
                .into_par_iter()
                .map(RunId::from)
                .map(|run| Order::new(suite, run, weight))
                .collect::<Vec<_>>()
        };
        let version = |suite: &Suite| {
            let keys = suite.questions.iter().map(|question| question.key.as_bytes());
            format!("{:06x}", keys.fold(0, |digest, key| xxh3_64_with_seed(key, digest)) >> 40)
        };
        Self {
            study,
            versions: study.suites.iter().map(version).collect(),
            slugs: study.suites.iter().map(slugs).map(TiVec::from).collect(),
            orders: study.suites.iter().map(orders).map(TiVec::from).collect(),
        }
    }

    pub fn comparison(&self, suite: usize) -> Address {
        if self.study.suites.len() == 1 {
            Address::front()
        } else {
            Address(format!("{}index.html", self.folder(suite)))
        }
    }

    pub fn grid(&self, suite: usize) -> Address {
        self.in_suite(suite, "grid.html")
    }

    pub fn experiment(&self, suite: usize) -> Address {
        self.in_suite(suite, "experiment.html")
    }

    pub fn judge(&self, suite: usize) -> Address {
        self.in_suite(suite, "judge.html")
    }

    pub fn review(&self, suite: usize) -> Address {
        self.in_suite(suite, "review.html")
    }

    /// Every question's score on one metric, run by run.
    pub fn scores(&self, suite: usize, metric: MetricId) -> Address {
        let key = &self.study.suites[suite].metrics[metric].metric.key;
        self.in_suite(suite, &format!("scores/{}.html", slug(&key.as_str().replace('@', "-at-"))))
    }

    pub fn question(&self, suite: usize, question: QuestionId) -> Address {
        self.in_suite(suite, &["questions/", self.slug(suite, question), ".html"].concat())
    }

    pub fn questions_folder(&self, suite: usize) -> Address {
        self.in_suite(suite, "questions/")
    }

    /// Any two runs side by side.
    pub fn pair(&self, suite: usize) -> Address {
        self.in_suite(suite, "pair.html")
    }

    pub fn slug(&self, suite: usize, question: QuestionId) -> &str {
        &self.slugs[suite][question]
    }

    /// Tells whether a link that names questions by their positions was made for these questions.
    pub fn version(&self, suite: usize) -> &str {
        &self.versions[suite]
    }

    /// A question's anchor in any list.
    pub fn anchor(&self, suite: usize, question: QuestionId) -> String {
        ["q-", self.slug(suite, question)].concat()
    }

    /// The anchor of a run's attempt at a question. `repeat` counts from 0.
    pub fn attempt_anchor(&self, suite: usize, question: QuestionId, repeat: usize) -> String {
        match repeat {
            0 => self.anchor(suite, question),
            _ => format!("{}--{}", self.anchor(suite, question), repeat + 1),
        }
    }

    /// One run's answer to a question, on that run's pages; of several, the one with the worst
    /// problems. The run must have been asked it.
    pub fn attempt(&self, suite: usize, run: RunId, question: QuestionId) -> Address {
        let order = &self.orders[suite][run];
        self.nth_attempt(suite, run, question, order.items[order.worst_of(question)].repeat)
    }

    pub fn nth_attempt(
        &self,
        suite: usize,
        run: RunId,
        question: QuestionId,
        repeat: usize,
    ) -> Address {
        let order = &self.orders[suite][run];
        let page = order.listing.address_of(order.position_of[question] + repeat);
        page.at(&self.attempt_anchor(suite, question, repeat))
    }

    pub(super) fn order(&self, suite: usize, run: RunId) -> &Order {
        &self.orders[suite][run]
    }

    /// The oldest suite keeps the root, so that its links survive the arrival of another.
    pub(super) fn in_suite(&self, suite: usize, path: &str) -> Address {
        Address(if suite == 0 { path.to_owned() } else { self.folder(suite) + path })
    }

    fn folder(&self, suite: usize) -> String {
        format!("suites/{}/", slug(&self.study.suites[suite].name))
    }
}
