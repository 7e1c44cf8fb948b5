//! The usual names of columns, and the usual words for a verdict.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::config::columns::Columns;
use crate::import::table::folded;
use crate::model::metric::words;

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
    /// Names the run, or a setting that tells one run from another.
    Run,
}

/// Each role's names, likeliest first. Case and spacing do not matter.
const ALIASES: [(Role, &str); Role::COUNT] = [
    (
        Role::Question,
        "question user_input query question_text query_text user_query user_question questions \
         input inputs prompt q frage pregunta pergunta domanda vraag вопрос 问题 質問 질문",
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
         generierte_antwort prediction response answer answers output completion actual \
         extracted_answer antwort respuesta resposta réponse ответ 回答",
    ),
    (
        Role::Reference,
        "reference ground_truth reference_answer expected_answer expected_output \
         expected_response ground_truth_answer gold_answer golden_answer gt_answer target_answer \
         correct_answer ideal_answer true_answer ground_truths truth target ideal grading_notes",
    ),
    (
        Role::Contexts,
        "retrieved_contexts retrieval_context retrieved_context contexts retrieved_chunks \
         retrieved_documents retrieved_docs retrieved_passages source_documents chunks passages \
         documents context_text ermittelte_fundstellen context",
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
    (Role::Gold, "expected gold"),
    (Role::Error, "error error_message error_msg exception"),
    (Role::Refused, "refused abstained declined"),
    (Role::ShouldRefuse, "should_refuse should_abstain unanswerable"),
    (
        Role::Run,
        "run_name experiment_name run experiment system variant setup pipeline config \
         configuration retriever strategy method approach mode model model_name llm \
         embedding_model reranker prompt_version chunk_size top_k k",
    ),
];

impl Role {
    pub const COUNT: usize = 13;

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
            Self::Refused => ("refused", &None),
            Self::ShouldRefuse => ("should refuse", &None),
        };
        (key, column.as_deref())
    }

    pub fn holds_list(self) -> bool {
        matches!(self, Self::Contexts | Self::Retrieved | Self::Expected | Self::Gold)
    }
}

/// What a column's name says it holds. Of two columns with one role, the lower rank is taken.
#[derive(Clone, Copy, Debug)]
pub struct Alias {
    pub role: Role,
    /// 0 when `report.toml` names the column.
    pub rank: usize,
}

/// The role of the column at `path`, whose keys are joined by dots.
pub fn find(path: &str, columns: &Columns) -> Option<Alias> {
    static USUAL: LazyLock<HashMap<String, Alias>> = LazyLock::new(|| {
        let of_role = |(role, names): (Role, &'static str)| {
            names.split(' ').zip(1..).map(move |(name, rank)| (folded(name), Alias { role, rank }))
        };
        ALIASES.into_iter().flat_map(of_role).collect()
    });
    if is_listed(path, &columns.ignore) || is_listed(path, &columns.scores) {
        return None;
    }
    let named = |role: &Role| role.setting(columns).1.is_some_and(|name| is_named(path, name));
    if let Some(role) = Role::all().find(named) {
        return Some(Alias { role, rank: 0 });
    }
    let last_key = || path.rsplit('.').find(|key| !matches!(*key, "text" | "content"));
    USUAL.get(&folded(path)).or_else(|| USUAL.get(&folded(last_key()?))).copied()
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

pub fn pass_or_fail(word: &str) -> Option<bool> {
    let is_among = |words: &str| {
        words.split(' ').any(|own| own.eq_ignore_ascii_case(word.trim_end_matches('.')))
    };
    let passes = is_among("true pass passed yes y correct success ok wahr vrai ✓ ✔ ✅");
    (passes || is_among("false fail failed no n incorrect wrong failure falsch faux ✗ ✘ ❌"))
        .then_some(passes)
}

/// Whether a name has a word that only the names of scores have.
pub fn sounds_like_score(name: &str) -> bool {
    const STEMS: &str = "score grade rating verdict judg correct accura relevan faithful grounded \
        hallucinat precision recall ndcg mrr f1 bleu rouge similar coheren complete quality pass \
        success match hit toxic helpful";
    let is_stem = |word: &String| STEMS.split(' ').any(|stem| word.starts_with(stem));
    words(name).iter().filter(|word| !word.starts_with("passage")).any(is_stem)
}

/// Whether a name is that of a count, an id, a length or a setting.
pub fn is_bookkeeping(name: &str) -> bool {
    const FIRST: &str = "n num number nr count total unnamed expected";
    const LAST: &str = "id ids idx index order no nr number num row line position rank page pages \
        count counts total len length size chars characters words chunks docs documents retrieved \
        k n seed temperature threshold weight version year date timestamp at epoch attempt \
        attempts repeat trial iteration turn turns step steps calls retries code cached answerable";
    let is_among = |list: &str, word: &str| {
        list.split(' ').any(|own| own == word.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    let words = words(name);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => true,
        [.., "score"]
        | [.., "reciprocal", "rank"]
        | [.., "at" | "@" | "precision" | "recall", "k"] => false,
        [first, .., last] => is_among(FIRST, first) || is_among(LAST, last),
        [only] => is_among(FIRST, only) || is_among(LAST, only),
    }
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

    #[test]
    fn counters_ids_and_lengths_are_not_scores() {
        for name in ["", "Unnamed: 0", "answer_length", "n_relevant", "first_hit_rank", "page2"] {
            assert!(is_bookkeeping(name), "{name}");
        }
        for name in ["page_hit", "reciprocal_rank", "recall_at_k", "hit@k", "total_score", "f1"] {
            assert!(!is_bookkeeping(name), "{name}");
        }
    }
}
