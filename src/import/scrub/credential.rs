//! Keys, tokens and passwords: told by the name that they stand under, or by their shape.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{HIDDEN, pattern, then};
use crate::model::key::words;

/// How the tokens of well-known services start.
const TOKEN_STARTS: &str =
    r"sk-|sk_|github_pat_|glpat-|xox[abps]-|pcsk_|lsv2_|nvapi-|pypi-AgE|ya29\.|AIza|eyJ";
/// The same, for tokens that go on without a break. Names start so too, as `hf_Llama-3-8B-Instruct` does.
const UNBROKEN_STARTS: &str =
    "gsk_|hf_|gh[pousr]_|xai-|pplx-|tvly-|jina_|npm_|r8_|whsec_|rk_live_|AKIA|ASIA";

const SCHEMES: &str = "Bearer|bearer|Basic|Token";
const WEBHOOKS: &str = r"hooks\.slack\.com/[a-z]+/|/api/webhooks/";
/// How the name before an assigned secret ends.
const ASSIGNED: &str = "key|token|secret|password|passwd|pwd|pass|auth|authorization|credentials?|sig|signature|cookie";

/// A pattern of plain words, of which any text that [`without_certain`] would change holds one.
pub fn clue() -> String {
    format!("://|PRIVATE KEY|{TOKEN_STARTS}|{UNBROKEN_STARTS}")
}

/// The same for [`without_any`]. Most of a judge's reasons hold none, and are spared seven searches.
static ANY_CLUE: LazyLock<Regex> = LazyLock::new(|| {
    let assignment = format!(r#"(?i-u:{ASSIGNED})\\?["']? *[=:,]"#);
    pattern(&format!("{}|{SCHEMES}|--|{WEBHOOKS}|{assignment}", clue()))
});

/// A token may follow an escape that ends in a letter or digit, such as a spelt-out `\n` or `%3D`.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?x)
        (?<before> ^ | [^A-Za-z0-9] | \\[nrt] | (?:%|\\u00|\\x)[0-9A-Fa-f]{{2}})
        (?: (?<start>{TOKEN_STARTS}) | {UNBROKEN_STARTS})
        (?<rest> [A-Za-z0-9_*-]{{16,}} (?:\.[A-Za-z0-9_-]{{10,}})*)"
    ))
});
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)")
});
static KEY_LINE: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z0-9+/]{24}"));
/// A password may hold `/` or `?`, but then does not start as a port does.
static URL_USER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"://([^\s/"'?]+|[^\s/"'?:\[]*:(?:/|[0-9]*[^\s"'/?#@0-9,;)\]])[^\s"'@]*)@"#)
});
static SCHEME: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?-u:\b)({SCHEMES}) +([A-Za-z0-9._~+/=-]{{8,}})")));
static FLAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(--([A-Za-z][A-Za-z_-]*)["']?,? +["']?)([^\s"',-][^\s"',]*)"#));
static WEBHOOK: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r#"({WEBHOOKS})[^\s"']+"#)));
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r#"(?x)
        (?<lead> (?<query>[?&])?
          (?<name> [A-Za-z0-9_-]* (?i-u:{ASSIGNED}))
          (?<sign> \\?["']?\ *[=:]\ * | \\?["'],\ *b?))
        (?: "(?<double>[^"]*)" | '(?<single>[^']*)' | \\"(?<escaped>[^"\\]*)\\" | (?<bare>[^\s"'&,;)\[\]{{}}]+))"#,
    ))
});

/// Words that make a setting secret wherever they stand in its name.
const SECRET_WORDS: [&str; 9] = [
    "secret",
    "secrets",
    "pwd",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "cookies",
    "webhook",
];
/// The same, even when run together with other words, as in `PGPASSWORD`.
const SECRET_STEMS: [&str; 5] = ["password", "passwd", "passphrase", "apikey", "apitoken"];
/// What a key may be of without being a secret.
const PLAIN_KEYS: [&str; 22] = [
    "cache",
    "sort",
    "primary",
    "partition",
    "group",
    "text",
    "content",
    "id",
    "input",
    "output",
    "question",
    "answer",
    "context",
    "source",
    "metadata",
    "memory",
    "prompt",
    "metric",
    "model",
    "index",
    "vector",
    "score",
];
const PLAIN_TOKENS: [&str; 14] = [
    "max", "min", "per", "first", "pad", "eos", "bos", "unk", "sep", "cls", "mask", "stop",
    "start", "end",
];
/// What manuals write in place of a password.
const STAND_INS: [&str; 7] = ["password", "pass", "passwd", "pwd", "secret", "token", "postgres"];

/// Whether `value`, saved under the dotted `key`, is a credential.
pub fn is_secret(key: &str, value: &str) -> bool {
    let is_switch = ["", "true", "false", "null", "none"].contains(&&*value.to_lowercase());
    // As in `AZUREOPENAIKEY` and `db.pass`, where the name alone leaves a doubt.
    let last = key.rsplit('.').next().unwrap_or(key).to_lowercase();
    let is_run_together = last.bytes().all(|letter| letter.is_ascii_alphanumeric())
        && ["key", "token", "secret", "pass"].iter().any(|end| last.ends_with(end));
    !is_switch && (key.split('.').any(names_secret) || (is_run_together && looks_random(value)))
}

/// The same for a piece of metadata, where a plain `key` or `token` more likely names a chunk.
pub fn is_secret_field(name: &str, value: &str) -> bool {
    !["key", "token"].contains(&name) && is_secret(name, value)
}

fn names_secret(name: &str) -> bool {
    let words = words(name);
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    // As in `api_key_2` and `access_key_id`.
    words.pop_if(|last| *last == "id" || last.parse::<u8>().is_ok());
    match words[..] {
        _ if words.iter().any(|word| SECRET_WORDS.contains(word)) => true,
        _ if words.iter().any(|word| SECRET_STEMS.iter().any(|stem| word.contains(stem))) => true,
        [.., kind, "key"] => !PLAIN_KEYS.contains(&kind),
        [.., "token"] => !words.iter().any(|word| PLAIN_TOKENS.contains(word)),
        ["key"] | [.., "api", "keys"] | [.., "auth" | "bearer"] => true,
        [.., "db" | "smtp" | "redis", "pass"] => true,
        _ => false,
    }
}

/// For settings and messages, where a doubtful case is better hidden.
pub fn without_any(text: &str) -> Cow<'_, str> {
    if !ANY_CLUE.is_match(text) {
        return text.into();
    }
    let text = PRIVATE_KEY.replace_all(text, HIDDEN);
    let text = then(text, |text| URL_USER.replace_all(text, format!("://{HIDDEN}@")));
    let text = then(text, |text| {
        SCHEME.replace_all(text, |found: &Captures| match &found[2] {
            value if looks_random(value) => format!("{} {HIDDEN}", &found[1]),
            _ => found[0].to_owned(),
        })
    });
    let text = then(text, |text| WEBHOOK.replace_all(text, format!("${{1}}{HIDDEN}")));
    let text = then(text, |text| {
        FLAG.replace_all(text, |found: &Captures| match is_secret(&found[2], &found[3]) {
            true => format!("{}{HIDDEN}", &found[1]),
            false => found[0].to_owned(),
        })
    });
    then(then(text, |text| ASSIGNMENT.replace_all(text, assignment)), without_tokens)
}

/// For answers and chunks, which may well explain how to write a password.
pub fn without_certain(text: &str) -> Cow<'_, str> {
    let text = PRIVATE_KEY.replace_all(text, |found: &Captures| match &found[0] {
        key if KEY_LINE.is_match(key) => HIDDEN.to_owned(),
        example => example.to_owned(),
    });
    let text = then(text, |text| {
        URL_USER.replace_all(text, |found: &Captures| match found[1].split_once(':') {
            Some((_, password)) if !is_stand_in(password) => format!("://{HIDDEN}@"),
            _ => found[0].to_owned(),
        })
    });
    then(text, without_tokens)
}

fn without_tokens(text: &str) -> Cow<'_, str> {
    TOKEN.replace_all(text, |found: &Captures| {
        // `sk-learn-pipeline-tutorial-2` and `ASIA_PACIFIC_REGION_2` are names.
        let rest = &found["rest"];
        let has = |kind: fn(&u8) -> bool| rest.as_bytes().iter().any(kind);
        let is_mixed = has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
        let mut stretches = rest.split(['-', '_']).filter(|stretch| stretch.len() >= 16);
        let is_token = match found.name("start").map(|start| start.as_str()) {
            None => stretches.any(|stretch| stretch.len() >= 30 || looks_random(stretch)),
            Some(start) => {
                stretches.next().is_some()
                    || (has(u8::is_ascii_uppercase) && (is_mixed || start == "sk-"))
            }
        };
        if is_token { format!("{}{HIDDEN}", &found["before"]) } else { found[0].to_owned() }
    })
}

fn assignment(found: &Captures) -> String {
    let forms = ["double", "single", "escaped", "bare"];
    let value = forms.iter().find_map(|form| found.name(form)).map_or("", |value| value.as_str());
    let name = &found["name"];
    let is_signature = found.name("query").is_some() && name.to_lowercase().contains("sig");
    // "The secret: he left" is a sentence, and `KeyError, key: 'page'` names a field.
    let is_pair = found["sign"].contains(',');
    let is_prose = found["sign"].trim() == ":" || is_pair || name.eq_ignore_ascii_case("key");
    // A header's value starts with its scheme.
    let last_word = value.rsplit(' ').next().filter(|_| is_pair).unwrap_or(value);
    if is_signature || (is_secret(name, value) && (!is_prose || looks_random(last_word))) {
        format!("{}{HIDDEN}", &found["lead"])
    } else {
        found[0].to_owned()
    }
}

pub fn looks_random(value: &str) -> bool {
    let is_unlike_a_word = |letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase();
    value.len() >= 8 && !value.contains(' ') && value.chars().skip(1).any(is_unlike_a_word)
}

fn is_stand_in(password: &str) -> bool {
    let plain = password.to_lowercase();
    password.starts_with(['<', '{', '[', '$', '*'])
        || STAND_INS.iter().any(|word| plain.ends_with(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_settings_are_told_from_ones_that_only_sound_so() {
        let secret = "api_key apiKey OPENAI_API_KEY llm.openai_key headers.x-api-key hf_token token \
            headers.Authorization db.password clientSecret aws_access_key_id credentials.user auth \
            PGPASSWORD slack_webhook";
        for key in secret.split_whitespace() {
            assert!(is_secret(key, "abc"), "{key}");
        }
        let plain = "max_tokens maxTokens tokenizer token_limit pad_token max_new_token keywords \
            cache_key text_key author authenticated top_k first_pass";
        for key in plain.split_whitespace() {
            assert!(!is_secret(key, "abc"), "{key}");
        }
        assert!(!is_secret("auth", "true"));
        assert!(is_secret("AZUREOPENAIKEY", "x9Tq2abcd") && is_secret("db.pass", "x9Tq2abcd"));
        assert!(!is_secret("hotkey", "ctrl"));
    }

    #[test]
    fn messages_lose_their_credentials_and_nothing_else() {
        for (text, clean) in [
            ("at https://ann:p@ss@db.test/x failed", "at https://[hidden]@db.test/x failed"),
            ("https://h.test/v1?api_key=abc&k=5", "https://h.test/v1?api_key=[hidden]&k=5"),
            (
                "https://h.test/a.pdf?X-Amz-Signature=ab",
                "https://h.test/a.pdf?X-Amz-Signature=[hidden]",
            ),
            ("Authorization: Bearer abcd1234efgh", "Authorization: Bearer [hidden]"),
            (r#"[{"apiKey":"a b","k":5}]"#, r#"[{"apiKey":[hidden],"k":5}]"#),
            ("Host=db;Password=hunter;Port=1", "Host=db;Password=[hidden];Port=1"),
            ("eval.py --api-key abc --top-k 5", "eval.py --api-key [hidden] --top-k 5"),
            ("--password, abc, --k, 5", "--password, [hidden], --k, 5"),
            ("https://hooks.slack.com/services/T/B/x", "https://hooks.slack.com/services/[hidden]"),
            (r"Use\nsk-abcDEF0123456789abcd", r"Use\n[hidden]"),
            ("run_ghp_abcDEF0123456789abcd", "run_[hidden]"),
            ("amqp://ann:a/b?c@h.test/x", "amqp://[hidden]@h.test/x"),
            ("[('x-api-key', 'abcd1234efgh')]", "[('x-api-key', [hidden])]"),
            ("Bad key sk-proj-abcDEF0123456789abcd.", "Bad key [hidden]."),
        ] {
            assert_eq!(without_any(text), clean);
        }
        for text in [
            "The secret: he left. The key: 'page'. Basic arithmetic.",
            "ASIA_PACIFIC_REGION_2 max_tokens=512 pad_token='<pad>' key=title",
            "hf_Llama-3-8B-Instruct-v2 on http://h.test:80/@ann lacks ['api_key', 'question']",
            "See https://h.test/@ann and sk-learn-pipeline-tutorial-2",
        ] {
            assert_eq!(without_any(text), text);
        }
    }

    #[test]
    fn a_manual_keeps_its_examples() {
        let manual =
            "Set password=abc, then open postgres://user:password@localhost or ssh://git@h.test";
        assert_eq!(without_certain(manual), manual);
        assert_eq!(without_certain("redis://app:x9Tq2@h.test"), "redis://[hidden]@h.test");
    }
}
