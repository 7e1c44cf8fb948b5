//! Roles that the words of a name suggest, where it is none of the usual names.
//!
//! A hint loses to any usual name, and counts only if the column's values bear it out.

use crate::import::aliases::{Alias, Role, is_among, mentions_judge};
use crate::model::catalogue::{self, words};

/// The rank of the likeliest hint.
pub const FIRST_RANK: usize = 1000;

pub const QUESTION: &str =
    "question questions query queries prompt input inputs instruction problem request";
/// What may be the question when nothing else is, likeliest first.
const TASK: &str = "user task goal scenario claim statement utterance message ticket sentence text \
    source src description case test title stem tweet symptom symptoms";
/// Such a question was made by the system.
pub const DERIVED: &str = "rewritten rewrite expanded reformulated generated refined standalone \
    translated sub search sql cypher system judge predicted";
pub const ANSWER: &str = "answer answers response responses reply output outputs completion generation \
    prediction pred predicted generated sampled hypothesis got transcript";
/// What a system may be asked to make besides an answer.
pub const PRODUCT: &str = "label sql summary translation code category intent class result value choice \
    option letter solution caption recommendation tool action behavior behaviour command cmd";
pub const SYSTEM: &str = "generated predicted pred model llm rag bot chatbot ai system agent assistant \
    actual detected our student candidate";
pub const REFERENCE: &str = "expected gold golden reference references ref gt truth groundtruth ideal \
    target targets correct true canonical accepted acceptable";
/// Words after the one that tells.
pub const FORM: &str =
    "text str string raw full preview snippet excerpt clean cleaned normalized en";
/// What a question may be known by, likeliest first.
const IDENTIFIED: &str = "task problem question q test case sample example item instance scenario \
    conversation dialogue dialog record entry custom";
const NOT_IDENTIFYING: &str = "run trace span request response event job eval experiment config \
    model chunk user thread batch db database";
const RUN: &str = "model provider agent arm condition backend engine pipeline strategy variant \
    config configuration retriever chunker chunking embedding embeddings embedder reranker template \
    system method mode run experiment version llm technique architecture checkpoint setting policy";

pub fn find(path: &str) -> Option<Alias> {
    let hint = |role, place: usize| Some(Alias { role, rank: FIRST_RANK + place });
    let is_nested = path.contains('.');
    let key = path.rsplit('.').find(|key| !matches!(*key, "text" | "content" | "value"));
    let mut words = words(key.unwrap_or(path));
    while words.len() > 1 && words.pop_if(|last| is_among(last, FORM)).is_some() {}
    let (head, before) = words.split_last().filter(|_| !mentions_judge(path))?;
    let has = |list| words.iter().any(|word| is_among(word, list));
    let place = |list: &str, word: &str| list.split(' ').position(|listed| listed == word);
    if is_among(head, "at on date time timestamp error")
        || before.last().is_some_and(|word| word == "in")
    {
        return None;
    }
    let is_made = is_among(head, ANSWER) || is_among(head, PRODUCT);
    let is_list_of = |things| has(things) && !has("score scores count n num");

    if has(REFERENCE)
        && is_list_of("ids sources docs documents pages urls files doc source page id")
    {
        hint(Role::Expected, 0)
    } else if has("retrieved top returned") && is_list_of("ids sources pages urls files titles") {
        hint(Role::Retrieved, 0)
    } else if has("retrieved") && is_list_of("contents contexts context chunks texts passages docs")
    {
        hint(Role::Contexts, 0)
    } else if has(REFERENCE)
        && (has(ANSWER) || is_made || before.is_empty())
        && !has("retrieval predicted")
    {
        hint(Role::Reference, usize::from(!has(ANSWER)))
    } else if matches!(&words[..], [made, side] if is_among(made, PRODUCT) && is_among(side, "true gold gt expected"))
    {
        hint(Role::Reference, 2)
    } else if is_among(head, ANSWER) && (head != "outputs" || !is_nested) {
        let is_systems = words
            .iter()
            .all(|word| is_among(word, SYSTEM) || is_among(word, ANSWER) || word == "final");
        let is_cut =
            catalogue::words(path).iter().any(|word| is_among(word, "preview snippet excerpt"));
        let is_plain = is_systems && (has(SYSTEM) || has("final"));
        hint(Role::Answer, if is_plain { 0 } else { 1 + usize::from(is_cut) })
    } else if has(SYSTEM) && (is_made || has(ANSWER)) && words.len() == 2 {
        hint(Role::Answer, 3)
    } else if is_among(head, QUESTION) && !has(DERIVED) {
        hint(Role::Question, place(QUESTION, head)?)
    } else if is_among(head, "id uid uuid name key no number num idx index")
        && !has(NOT_IDENTIFYING)
    {
        let named = before.last().map(|subject| place(IDENTIFIED, subject));
        match (named, head.as_str()) {
            (Some(Some(place)), _) => hint(Role::Id, place),
            (None, "uid" | "uuid") => hint(Role::Id, 30),
            (Some(None), "id") if !has(RUN) => hint(Role::Id, 40),
            (None, "name" | "idx" | "index") => hint(Role::Id, WEAK_ID),
            _ => (has(RUN) || words == ["prompt", "name"])
                .then_some(Alias { role: Role::Run, rank: FIRST_RANK }),
        }
    } else if is_among(head, RUN) || (has(RUN) && is_among(head, "name id type label used")) {
        hint(Role::Run, 0)
    } else if let Some(place) = place(TASK, head).filter(|_| {
        before.iter().all(|word| is_among(word, TASK) || is_among(word, "input customer original"))
    }) {
        hint(Role::Question, 100 + place)
    } else {
        None
    }
}

/// For a column such as `task`, when it holds names rather than sentences.
pub fn as_id(path: &str) -> Option<Alias> {
    let place = IDENTIFIED.split(' ').position(|noun| noun.eq_ignore_ascii_case(path))?;
    Some(Alias { role: Role::Id, rank: FIRST_RANK + WEAK_ID + place })
}

/// The place of a name that may as well be that of a system in a summary.
pub const WEAK_ID: usize = 50;
