//! The claims and verdicts that DeepEval keeps only in the text of a metric's log.

use serde::Deserialize;

use crate::model::{Claim, Evidence, MetricKey, Text};

#[derive(Deserialize)]
struct Verdict {
    verdict: String,
    reason: Option<Text>,
    /// Contextual Recall repeats the whole reference in each of its verdicts.
    expected_output: Option<Text>,
}

pub fn evidence(key: &MetricKey, log: &str) -> Evidence {
    let verdicts = || -> Vec<Verdict> {
        section(log, "Verdicts:")
            .and_then(|json| serde_json::from_str(json).ok())
            .unwrap_or_default()
    };
    match key.as_str() {
        "faithfulness" => Evidence {
            claims: judged(section(log, "Claims:").map(strings).unwrap_or_default(), verdicts()),
            ..Evidence::default()
        },
        "contextual_recall" => {
            let verdicts = verdicts();
            let reference = verdicts.first().and_then(|verdict| verdict.expected_output.clone());
            let reference = reference.unwrap_or_default();
            let sentences =
                if verdicts.len() == 1 { vec![&*reference] } else { sentences(&reference) };
            // The judge split the reference itself, and did not save how.
            let agreed = !reference.is_empty() && sentences.len() == verdicts.len();
            let reference_claims = if agreed { judged(sentences, verdicts) } else { Vec::new() };
            Evidence { reference_claims, ..Evidence::default() }
        }
        "contextual_precision" => Evidence {
            relevant: verdicts().iter().map(|verdict| verdict.word() == "yes").collect(),
            ..Evidence::default()
        },
        _ => Evidence::default(),
    }
}

impl Verdict {
    fn word(&self) -> String {
        self.verdict.trim().to_lowercase()
    }
}

fn section<'a>(log: &'a str, title: &str) -> Option<&'a str> {
    log.split(" \n \n").find_map(|section| section.strip_prefix(title)).map(str::trim)
}

/// The items of a list that looks like JSON, but whose quotes and line breaks are not escaped.
fn strings(list: &str) -> Vec<&str> {
    let items = list.strip_prefix("[\n    \"").and_then(|list| list.strip_suffix("\"\n]"));
    items.map(|items| items.split("\",\n    \"").collect()).unwrap_or_default()
}

fn sentences(text: &str) -> Vec<&str> {
    let ends = text.match_indices(['.', '!', '?']).map(|(at, _)| at + 1);
    let ends = ends.filter(|&end| text[end..].starts_with(char::is_whitespace)).chain([text.len()]);
    let pieces = ends.scan(0, |start, end| Some(text[std::mem::replace(start, end)..end].trim()));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// Verdicts match claims by position, so none can be trusted if the counts differ.
fn judged(claims: Vec<&str>, verdicts: Vec<Verdict>) -> Vec<Claim> {
    let aligned = claims.len() == verdicts.len();
    let mut verdicts = verdicts.into_iter().filter(|_| aligned);
    let claim = |text: &str| {
        let verdict = verdicts.next();
        let word = verdict.as_ref().map(Verdict::word);
        Claim {
            text: text.into(),
            backed: word.as_ref().map(|word| word == "yes"),
            label: word.filter(|word| word != "yes" && word != "no").map(Text::from),
            chunk: None,
            reason: verdict.and_then(|verdict| verdict.reason),
        }
    };
    claims.into_iter().map(claim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLAIMS: &str = "Truths (limit=None):\n[] \n \nClaims:\n[\n    \"The \"Red\", \"Blue\" lines\nrun.\",\n    \"It is free.\"\n] \n \nVerdicts:\n";

    fn claims(verdicts: &str) -> Vec<Claim> {
        evidence(&MetricKey::new("Faithfulness"), &format!("{CLAIMS}{verdicts}")).claims
    }

    #[test]
    fn claims_keep_their_quotes_and_a_borderline_one_is_not_backed() {
        let claims =
            claims(r#"[{"verdict": "yes"}, {"verdict": "borderline", "reason": "Unsaid."}]"#);
        assert_eq!(&*claims[0].text, "The \"Red\", \"Blue\" lines\nrun.");
        assert_eq!((claims[0].backed, claims[1].backed), (Some(true), Some(false)));
        assert_eq!(claims[1].label.as_deref(), Some("borderline"));
        assert_eq!(claims[1].reason.as_deref(), Some("Unsaid."));
    }

    #[test]
    fn too_few_verdicts_are_given_to_no_claim() {
        let backed: Vec<_> = claims(r#"[{"verdict": "no"}]"#).iter().map(|c| c.backed).collect();
        assert_eq!(backed, [None, None]);
    }

    #[test]
    fn recall_verdicts_go_to_the_sentences_of_the_reference() {
        let verdict =
            |word| format!(r#"{{"verdict": "{word}", "expected_output": "It is 2.1 m. Go."}}"#);
        let log = format!("Verdicts:\n[{}, {}]", verdict("yes"), verdict("no"));
        let claims = evidence(&MetricKey::new("Contextual Recall"), &log).reference_claims;
        let read: Vec<_> = claims.iter().map(|claim| (&*claim.text, claim.backed)).collect();
        assert_eq!(read, [("It is 2.1 m.", Some(true)), ("Go.", Some(false))]);
    }
}
