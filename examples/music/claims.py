"""Cut an answer into claims, and recognise refusals and band names in it."""

import re

REFUSAL = re.compile(
    r"\b(?:(?:do not|don't) (?:know|have (?:\w+ )?information)"
    r"|not sure|no information"
    r"|(?:cannot|can't|unable to) (?:answer|provide|determine|find)"
    r"|(?:not|n't) (?:explicitly )?(?:mention|specif|provide|state|give)\w*)",
    re.IGNORECASE,
)
SENTENCE_BREAK = re.compile(r'(?<=[.!?])\s+|(?<=[.!?]")\s+|\n+')
LIST_MARKER = re.compile(r"^(?:[-*]|\d{1,2}[.)])(?:\s+|$)")


def mentions(text: str, phrase: str) -> bool:
    """Whether the text holds the phrase, ignoring case and a leading "The"."""
    return phrase.removeprefix("The ").lower() in text.lower()


def find_refusal(text: str) -> str | None:
    match = REFUSAL.search(text)
    return match[0] if match else None


def split_claims(answer: str, bands: list[str]) -> list[str]:
    """One claim for each sentence, or for each band that a sentence lists.

    "A and B play soul" becomes two claims, since no one chunk could back both.
    Refusals, lead-ins, lone words and bare names state nothing to check.
    """
    names = "|".join(re.escape(band.removeprefix("The ")) for band in bands)
    name = rf'"?(?:[Tt]he )?(?:{names})(?:,?")?'
    listing = re.compile(rf"{name}(?:(?:,? and |,? ){name})+")

    claims: list[str] = []
    for part in SENTENCE_BREAK.split(answer):
        sentence = LIST_MARKER.sub("", part.strip())
        if find_refusal(sentence) or sentence.endswith(":"):
            continue
        if listed := listing.search(sentence):
            before, after = sentence[: listed.start()], sentence[listed.end() :]
            claims += [before + band + after for band in re.findall(name, listed[0])]
        else:
            claims.append(sentence)
    return [
        claim
        for claim in dict.fromkeys(claims)
        if " " in claim and not re.fullmatch(rf"{name}\W*", claim)
    ]
