//! The usual names of the columns that are not scores.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::table::folded;
use crate::config::columns::Columns;
use crate::model::catalogue::{self, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Question,
    Id,
    Group,
    Answer,
    Reference,
    Contexts,
    Retrieved,
    Expected,
    /// The right answer or the expected source: only its values can tell.
    Gold,
    Error,
    Refused,
    ShouldRefuse,
    /// A list of chat messages, under any name.
    Turns,
    ExpectedTools,
    TraceUrl,
    /// Names the run, or a setting that tells one run from another.
    Run,
}

/// Each role's names, likeliest first. Case and spacing do not matter.
const ALIASES: [(Role, &str); Role::COUNT] = [
    (
        Role::Question,
        "question user_input query question_text query_text user_query user_question questions \
         input inputs prompt q frage",
    ),
    (
        Role::Id,
        "question_id query_id qid case_id test_id test_case_id sample_id example_id item_id \
         instance_id gold_id id",
    ),
    (
        Role::Group,
        "group category topic question_type query_type type tag tags domain kind difficulty \
         capability answer_type query_style synthesizer_name kategorie",
    ),
    (
        Role::Answer,
        "generated_answer actual_output actual_answer model_answer predicted_answer rag_answer \
         llm_answer agent_answer system_answer model_response llm_response model_output \
         generated_text generated_texts generierte_antwort prediction response answer answers output completion actual \
         extracted_answer antwort",
    ),
    (
        Role::Reference,
        "reference ground_truth reference_answer expected_answer expected_output \
         expected_response ground_truth_answer gold_answer golden_answer gt_answer target_answer \
         correct_answer standard_answer ideal_answer true_answer ground_truths truth target ideal grading_notes",
    ),
    (
        Role::Contexts,
        "retrieved_contexts retrieval_context retrieved_context contexts retrieved_chunks \
         retrieved_documents retrieved_docs retrieved_passages source_documents chunks passages \
         documents context_chunks context_text ermittelte_fundstellen context",
    ),
    (
        Role::Retrieved,
        "retrieved_context_ids retrieved_ids retrieved_doc_ids retrieved_document_ids \
         retrieved_sources retrieved_files top_doc_ids retrieved_chunk_ids top_chunk_ids \
         retrieved ranking ranked_ids context_ids sources hits",
    ),
    (
        Role::Expected,
        "reference_context_ids expected_ids expected_doc_ids expected_docs expected_sources \
         expected_source expected_files relevant_ids relevant_doc_ids relevant_docs \
         relevant_sources gold_ids gold_doc_ids gold_docs gold_sources ground_truth_ids \
         expected_doc_id source_doc_id target_file_name expected_chunk_ids relevant_chunk_ids \
         relevant",
    ),
    (Role::Gold, "expected gold expect"),
    (Role::Error, "error error_message error_msg exception"),
    (Role::Refused, "refused abstained declined"),
    (
        Role::ShouldRefuse,
        "should_refuse should_abstain expected_refusal expected_abstain expect_refusal unanswerable",
    ),
    (Role::Turns, "trajectory"),
    (Role::ExpectedTools, "expected_tools expected_tool_calls reference_tool_calls"),
    (Role::TraceUrl, "trace_url"),
    (
        Role::Run,
        "run_name experiment_name run experiment system variant setup pipeline config \
         configuration retriever strategy method approach mode model model_name llm \
         embedding_model reranker prompt_version chunk_size top_k k",
    ),
];

/// An answer under one of these keys is the right one, not the system's.
const RIGHT_ANSWER_HOLDERS: &str =
    "reference references referenceoutputs expectations expectedoutput groundtruth doc";

/// Ends the name of an answer that was made from several columns.
pub const ALL_PARTS: &str = ".*";

impl Role {
    pub const COUNT: usize = 16;

    pub fn all() -> impl Iterator<Item = Self> {
        ALIASES.iter().map(|(role, _)| *role)
    }

    /// Its key under `[columns]`, and the column that is named there.
    pub fn setting(self, columns: &Columns) -> (&'static str, Option<&str>) {
        let (key, column) = match self {
            Self::Question => ("question", &columns.question),
            Self::Id => ("id", &columns.id),
            Self::Group => ("group", &columns.group),
            Self::Answer => ("answer", &columns.answer),
            Self::Reference => ("reference", &columns.reference),
            Self::Contexts => ("contexts", &columns.contexts),
            Self::Retrieved => ("retrieved", &columns.retrieved),
            Self::Expected => ("expected", &columns.expected),
            Self::Error => ("error", &columns.error),
            Self::Run => ("run", &columns.run),
            Self::Gold => ("expected", &None),
            Self::Turns => ("conversation", &None),
            Self::ExpectedTools => ("expected tools", &None),
            Self::TraceUrl => ("trace", &None),
            Self::Refused => ("refused", &None),
            Self::ShouldRefuse => ("should refuse", &None),
        };
        (key, column.as_deref())
    }

    pub fn holds_list(self) -> bool {
        matches!(
            self,
            Self::Contexts | Self::Retrieved | Self::Expected | Self::Gold | Self::ExpectedTools
        )
    }
}

/// What a column's name says it holds. Of two columns with one role, the lower rank is taken.
#[derive(Clone, Copy, Debug)]
pub struct Alias {
    pub role: Role,
    /// 0 when `report.toml` names the column.
    pub rank: usize,
}

static USUAL: LazyLock<HashMap<String, Alias>> = LazyLock::new(|| {
    let of_role = |(role, names): (Role, &'static str)| {
        names.split(' ').zip(1..).map(move |(name, rank)| (folded(name), Alias { role, rank }))
    };
    ALIASES.into_iter().flat_map(of_role).collect()
});

/// The role of a name in another language, whose noun may come first. It loses to an English name.
fn translated(name: &str) -> Option<Alias> {
    const AFTER_ENGLISH: usize = 100;
    let Cow::Owned(english) = catalogue::english(name) else { return None };
    // Only its values tell whether `respuesta_correcta` is the right answer or a score.
    let mut words: Vec<&str> = english.split('_').collect();
    if words.contains(&"correct") {
        return None;
    }
    let alias = USUAL.get(&words.concat()).or_else(|| {
        words.reverse();
        USUAL.get(&words.concat())
    })?;
    Some(Alias { rank: alias.rank + AFTER_ENGLISH, ..*alias })
}

/// The role of the column at `path`, whose keys are joined by dots.
pub fn find(path: &str, columns: &Columns) -> Option<Alias> {
    if is_claimed(path, columns) {
        return None;
    }
    let named = |role: &Role| role.setting(columns).1.is_some_and(|name| is_named(path, name));
    if let Some(role) = Role::all().find(named) {
        return Some(Alias { role, rank: 0 });
    }
    let last_key = || path.rsplit('.').find(|key| !matches!(*key, "text" | "content"));
    if let Some(holder) = path.strip_suffix(ALL_PARTS) {
        let is_right = is_among(&folded(holder), RIGHT_ANSWER_HOLDERS);
        return Some(Alias {
            role: if is_right { Role::Reference } else { Role::Answer },
            rank: 1,
        });
    }
    if let Some(alias) = USUAL.get(&folded(path)) {
        return Some(*alias);
    }
    let key = last_key()?;
    let alias = USUAL.get(&folded(key)).copied().or_else(|| translated(key))?;
    let is_within = |list| path.split('.').rev().skip(1).any(|key| is_among(&folded(key), list));
    match alias.role {
        Role::Answer if is_within(RIGHT_ANSWER_HOLDERS) => {
            Some(Alias { role: Role::Reference, ..alias })
        }
        Role::Question | Role::Answer | Role::Run if path.contains('.') && mentions_judge(path) => {
            None
        }
        _ => Some(alias),
    }
}

/// Whether `report.toml` lists the column as something that has no role.
pub fn is_claimed(path: &str, columns: &Columns) -> bool {
    [&columns.ignore, &columns.scores, &columns.fields, &columns.settings]
        .iter()
        .any(|names| is_listed(path, names))
}

/// Whether the user means this column by `name`, which may leave out the keys above it.
pub fn is_named(path: &str, name: &str) -> bool {
    let name = folded(name);
    folded(path) == name || path.rsplit_once('.').is_some_and(|(_, last)| folded(last) == name)
}

/// Whether one of the names means this column, or the object that holds it.
pub fn is_listed(path: &str, names: &[String]) -> bool {
    let holder = path.rsplit_once('.').map_or(path, |(holder, _)| holder);
    names.iter().any(|name| is_named(path, name) || is_named(holder, name))
}

/// Whether the word is in a list that is parted by spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub const REASONS: &str = "reason reasons reasoning explanation explanations rationale justification feedback \
    comment critique";

pub const JUDGE: &str =
    "judge judges judging grader grading evaluator scorer scoring eval evaluation";

/// Whether a prompt or response of this name is the judge's own.
pub fn mentions_judge(path: &str) -> bool {
    words(path).iter().any(|word| is_among(word, "judge grader evaluator scorer"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_has_two_roles() {
        for (role, names) in ALIASES {
            for name in names.split(' ') {
                assert_eq!(find(name, &Columns::default()).unwrap().role, role, "{name}");
            }
        }
    }
}
