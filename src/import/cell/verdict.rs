//! Verdicts that were saved as words: a plain pass or fail, or one line of a judge's reply.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::model::catalogue::{self, Sense};

/// What a word for 1 or 0 says besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Yes or no, to whatever the column asks.
    Truth,
    /// The answer was good, or was not, whatever the column is called.
    Verdict,
    /// Something finished, or did not: a test, or just a call.
    Ending,
}

/// The words for 1, and those for 0.
const FLAGS: [(Flag, &str, &str); 3] = [
    (
        Flag::Truth,
        "true yes y wahr ja vrai oui sí si sì sim verdadero verdadeiro vero да tak evet ya có 是 はい 예 네",
        "false no n falsch nein faux non não nao falso nee нет nie hayır tidak không 否 いいえ 아니오 아니요",
    ),
    (
        Flag::Verdict,
        "pass passed hit correct ✓ ✔ ✅ ○ ◯ 〇 ⭕ richtig korrekt bestanden réussi correcte correcto correcta \
         correto correta aprobado aprovado acierto corretto верно правильно doğru başarılı başarili benar đúng đạt \
         正确 完全正确 正確 对 通过 通過 正解 合格 정답 통과",
        "fail miss incorrect wrong ✗ ✘ ❌ × inkorrekt durchgefallen échoué incorrecte incorrecto incorrecta \
         incorreto incorreta errado reprobado reprovado errato неверно неправильно yanlış hatalı hatali başarısız başarisiz salah sai \
         错误 錯誤 错 不正确 不通过 未通过 不正解 不合格 오답",
    ),
    (Flag::Ending, "success ok succeeded successful 成功 성공", "failed failure 失败 失敗 실패"),
];

/// A word such as "✅ Pass" or "**no**" as 1 or 0.
pub fn flag(word: &str) -> Option<(bool, Flag)> {
    const LONGEST: usize = 32;
    static KNOWN: LazyLock<HashMap<&str, (bool, Flag)>> = LazyLock::new(|| {
        let sides =
            FLAGS.iter().flat_map(|&(kind, yes, no)| [(yes, true, kind), (no, false, kind)]);
        let words =
            sides.flat_map(|(list, is, kind)| list.split(' ').map(move |word| (word, (is, kind))));
        words.collect()
    });
    if word.len() > LONGEST {
        return None;
    }
    let plain = match bare(word) {
        "" => word.trim_end_matches('\u{fe0f}').to_owned(),
        letters => letters.to_lowercase(),
    };
    let denied =
        ["not ", "not_", "nicht ", "không "].iter().find_map(|not| plain.strip_prefix(not));
    let (is, kind) = KNOWN.get(denied.unwrap_or(&plain))?;
    Some((*is != denied.is_some(), *kind))
}

pub fn pass_or_fail(word: &str) -> Option<bool> {
    flag(word).map(|(is, _)| is)
}

/// Whether a word such as "relevant" or "not_supported" is praise. "Partly relevant" is neither.
pub fn opinion(word: &str) -> Option<bool> {
    let word = bare(word).to_lowercase();
    if let "tp" | "tn" | "fp" | "fn" = word.as_str() {
        return Some(word.starts_with('t'));
    }
    let denied = ["not", "non", "no"]
        .iter()
        .find_map(|not| word.strip_prefix(not)?.strip_prefix([' ', '_', '-']));
    let plain = denied.unwrap_or(&word);
    // Chinese puts no space between "partly" and "right".
    let is_one_word = || catalogue::words(plain).iter().filter(|word| *word != "not").count() == 1;
    let sense = (plain.chars().all(char::is_alphabetic) && is_one_word())
        .then(|| catalogue::sense(plain))?;
    [Sense::Good, Sense::Bad].contains(&sense).then(|| (sense == Sense::Good) != denied.is_some())
}

/// Without the marks around it, as in "**pass**" and "⚠️ N/A".
pub fn bare(text: &str) -> &str {
    text.trim_matches(|letter: char| !letter.is_alphanumeric())
}

/// The verdict in a judge's reply, if it has just one: "Verdict: pass", "[[8]]" or an opening "No."
pub fn in_reply(reply: &str) -> Option<&str> {
    // A reply that was saved as JSON has its line breaks spelt out.
    let lines = || {
        reply
            .lines()
            .flat_map(|line| line.split("\\n"))
            .map(str::trim)
            .filter(|line| !bare(line).is_empty())
    };
    let mut stated = lines().filter_map(labelled);
    if let Some(first) = stated.next() {
        return stated.all(|other| other.eq_ignore_ascii_case(first)).then_some(first);
    }
    let bracketed = || value(reply.rsplit_once("[[")?.1.split_once("]]")?.0);
    let alone = || [lines().next(), lines().last()].into_iter().flatten().find_map(value);
    let opening = || {
        let (word, _) = reply.split_once(['.', ',', ':', '!', '—', '。', '，'])?;
        flag(word).map(|_| bare(word))
    };
    let ticked = || {
        reply
            .split_once(' ')
            .map(|(mark, _)| mark)
            .filter(|mark| bare(mark).is_empty() && flag(mark).is_some())
    };
    bracketed().or_else(alone).or_else(opening).or_else(ticked)
}

/// The value after the last label such as "Final score:" in a line.
fn labelled(line: &str) -> Option<&str> {
    const LABELS: [&str; 9] = [
        "verdict",
        "score",
        "grade",
        "rating",
        "result",
        "decision",
        "judgment",
        "judgement",
        "evaluation",
    ];
    line.rmatch_indices([':', '：']).find_map(|(colon, mark)| {
        let label = bare(&line[..colon]).rsplit(['.', ',', '{', ':']).next()?.to_lowercase();
        let label = bare(&label).trim_start_matches("final ").trim_start_matches("overall ");
        let rest = bare(&line[colon + mark.len()..]);
        let first = || rest.split([' ', ',']).next();
        let is_negative = line[colon + mark.len()..]
            .trim_start()
            .strip_prefix('-')
            .is_some_and(|after| after.starts_with(char::is_numeric));
        match rest {
            _ if !LABELS.contains(&label) || is_negative => None,
            "C" => Some("correct"),
            "I" => Some("incorrect"),
            // A verdict that has no number is still the verdict, and is counted.
            _ => value(rest)
                .or_else(|| value(first()?))
                .or((rest.split(' ').count() < 3 && !rest.is_empty()).then_some(rest)),
        }
    })
}

fn value(text: &str) -> Option<&str> {
    let text = bare(text);
    let is_number =
        |text: &str| text.starts_with(char::is_numeric) && text.trim().parse::<f64>().is_ok();
    (flag(text).is_some() || text.split('/').take(3).all(is_number)).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_gives_its_one_verdict_or_none() {
        for (reply, verdict) in [
            ("It names the year.\n\n**Verdict:** CORRECT", Some("CORRECT")),
            ("The facts agree. GRADE: C", Some("correct")),
            ("Score: 4/5 since one date is off", Some("4/5")),
            ("Fair enough.\nRating: [[8]]", Some("8")),
            ("No. The answer names another river.", Some("No")),
            ("Half of it is there.\nVerdict: partly right", Some("partly right")),
            ("No source backs the answer.", None),
            ("Score: 2\nScore: 5", None),
            ("Accuracy score: 2", None),
        ] {
            assert_eq!(in_reply(reply), verdict, "{reply}");
        }
    }
}
