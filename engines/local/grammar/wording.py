"""Rewords a clause: as a plain statement, in the affirmative, in the first person, or as a question."""

import re

from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.words import (
    AUXILIARIES,
    BE,
    DO,
    HAVE,
    PRONOUNS,
    bare,
    expand,
    is_addressee,
    is_participle,
    is_past,
    lemma,
    modifies,
    names_people,
    verb_position,
)
from onlyif.retrievers.lexical import STOP_WORDS

_POSSESSIVE = re.compile(r"\b[Tt]he (\w+)'s")
_AGREES_WITH_YOU = {"is": "are", "am": "are", "was": "were", "has": "have", "does": "do", "be": "are"}
_AFTER_PREPOSITION = "|".join(
    [*sorted(WORDS["prepositions"]), "gives?", "gave", "given", "told", "tells?", "pays?", "paid", "sent"]
)


def sentence(text: str, stop: str = ".") -> str:
    text = text.strip(" ,;:.?")
    return f"{text[:1].upper()}{text[1:]}{stop}"


def singular(phrase: str) -> str:
    """Turns "part-time workers" into "a part-time worker"."""
    words = phrase.split()
    if (kinds := re.fullmatch(r"([\w -]+s) or ([\w -]+s)", phrase)) and all(
        map(names_people, kinds.groups())
    ):
        return " or ".join(map(singular, kinds.groups()))
    ends = (
        n
        for n, word in enumerate(words)
        if n
        and (
            word in WORDS["prepositions"] | {"who", "that", "aged"}
            or word[0] == "("
            or modifies(word, words[n - 1])
        )
    )
    head = next(ends, len(words)) - 1
    noun = words[head]
    if re.search(r"[0-9]|\b(?:or|and|years)\b", " ".join(words[: head + 1])) or (
        (is_participle(words[0]) or words[0].endswith("ing")) and not (head and noun == "people")
    ):
        return lower_first(phrase)
    one = {
        "children": "child",
        "people": "person",
        "staff": "staff member",
        "men": "man",
        "women": "woman",
    }.get(noun.lower())
    if one is None and re.search(r"[^su'’]s$", noun) and bare(words[0]) not in WORDS["determiners"]:
        one = re.sub(r"ies$", "y", noun) if noun.endswith("ies") else re.sub(r"(?<=ss|ch|sh)es$|s$", "", noun)
    if one is None:
        return phrase
    phrase = lower_first(" ".join([*words[:head], one if head else one.lower(), *words[head + 1 :]]))
    return f"{'an' if phrase[0] in 'aeio' else 'a'} {phrase}"


def lower_first(text: str) -> str:
    """Undoes a sentence's capital, but not a name's."""
    first, second, *_ = [*text.split(), "", ""]
    word = bare(first)
    is_function_word = word in STOP_WORDS | WORDS["prepositions"] | WORDS["determiners"] and first != "I"
    is_common = (
        lemma(word)
        or is_addressee(word)
        or word in WORDS["roles"]
        or re.search(r"(?:ed|ing|[^su]s|-\w+|one)$", word)
    )
    lowered = is_function_word or (is_common and not second[:1].isupper())
    return text[0].lower() + text[1:] if lowered and not first[1:2].isupper() else text


def as_fact(clause: str) -> str:
    """A requirement as the fact that meets it: "applicants must be 18" as "you are 18"."""
    words = _POSSESSIVE.sub(
        lambda found: "your" if is_addressee(found[1]) else found[0], expand(clause)
    ).split()
    position = verb_position(words)
    if position is None:
        return " ".join(words)
    subject, rest = words[:position], " ".join(words[position:])
    if len(subject) > 2 and is_addressee(subject[0]) and subject[1] in ("for", "to", "of"):
        subject = subject[:1]
    subject[0] = "your" if bare(subject[0]) in ("their", "his", "her") else subject[0]
    nouns = [
        bare(word)
        for word in subject
        if bare(word) not in WORDS["determiners"] | WORDS["adverbs"] | {"all", "or"}
    ]
    # "Your employee" is not you, nor is anyone who has died.
    is_another = bare(subject[0]) in ("your", "this") or rest.startswith("died")
    if (
        nouns
        and not is_another
        and all(is_addressee(word) or word in ("you", "they", "he", "she", "s/he") for word in nouns)
    ):
        if "you" not in nouns:
            rest = re.sub(r"\b(?:his or her|his/her|their|his)\b", "your", rest)
        subject = ["you"]
    rest = re.sub(r"^(will )?(?:also|usually|normally) ", r"\1", rest)
    plural = bare(subject[-1]) in ("you", "they", "we", "both") or bool(re.search(r"[^s]s$", subject[-1]))
    if must := CUES["must"].match(rest):
        rest = re.sub(
            r"^(?:(?:also|usually|normally|first|either|both|still) )+", "", rest[must.end() :].strip()
        )
        rest = re.sub(r"^be (?:aged )?[0-9]{2}(?: years (?:old|of age))?$", r"\g<0> or over", rest)
        rest = _indicative(rest if not must[0].endswith(("need", "needs")) else f"have {rest}", plural)
    elif not plural and subject != ["I"] and len(subject) == 2 and is_another:
        verb, _, tail = rest.partition(" ")
        rest = f"{'is' if verb == 'are' else verb if is_past(verb) else third_person(verb)} {tail}"
    elif subject == ["you"]:
        verb, _, tail = rest.partition(" ")
        present = lemma(verb) if verb.endswith("s") and verb not in BE else None
        rest = f"{_AGREES_WITH_YOU.get(verb.lower()) or present or verb} {tail}"
    return " ".join([*subject, rest]).strip()


def _indicative(phrase: str, plural: bool) -> str:
    phrase = re.sub(r"^NOT ", "not ", phrase)
    negated = phrase.startswith("not ")
    verb, _, tail = phrase.removeprefix("not ").partition(" ")
    if verb == "be" or (verb == "have" and negated and is_participle(tail.partition(" ")[0])):
        forms = ("are", "is") if verb == "be" else ("have", "has")
        return f"{forms[not plural]} {'not ' * negated}{tail}"
    if negated:
        return f"{'do' if plural else 'does'} not {verb} {tail}"
    return f"{verb if plural else third_person(verb)} {tail}"


def third_person(verb: str) -> str:
    if verb == "have" or lemma(verb) != verb:
        return "has" if verb == "have" else verb
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s")


def affirmative(clause: str) -> tuple[str, bool]:
    """The clause without the negation of its main verb, and whether it had one."""
    words = expand(clause).split()
    position = verb_position(words)
    if position is None:
        return " ".join(words), False
    head, tail = " ".join(words[:position]), " ".join(words[position:])
    plain = re.sub(r" no longer$", "", head)
    if plain != head or head.lower().startswith("no "):
        return f"{re.sub(r'(?i)^no ', 'some ', plain)} {tail}", True
    forms = (
        (r"^do (?:not|never) ", ""),
        (r"^does (?:not|never) (\w+)", lambda found: third_person(found[1])),
        (r"^never ", ""),
        (r"^(?:have |has )?fail(?:s|ed)? to ", ""),
        (
            r"^(\w+(?: also| still| have| be)?) (?:not|never|no longer)(?: yet)?(?: |$)(?!(?:more|less"
            r"|later) than)",
            r"\1 ",
        ),
        (r"^(\w+(?: got| had)?) no (?!(?:more|less|fewer|later|earlier|longer|older|younger) than)", r"\1 "),
    )
    for pattern, replacement in forms:
        changed, count = re.subn(pattern, replacement, tail, count=1)
        if count:
            return f"{head} {changed}".strip(), True
    return f"{head} {tail}", False


def first_person(text: str) -> str:
    text = expand(text)
    text = re.sub(rf"\b({_AFTER_PREPOSITION}) you\b(?! (?:are|were|have|had|\w+ed)\b)", r"\1 me", text)
    for pattern, mine in (
        ("you are", "I am"),
        ("you were", "I was"),
        ("your", "my"),
        ("yourself", "myself"),
        ("you", "I"),
    ):
        text = re.sub(rf"\b{pattern}\b", mine, text, flags=re.IGNORECASE)
    return text[:1].upper() + text[1:]


def said_of(relative: str, statement: str) -> str:
    """Turns "You are 5." into "Your son is 5."."""
    if not (found := re.match(r"You (\w+)(.*)", statement)):
        return statement
    verb = {"are": "is", "were": "was"}.get(found[1]) or (
        found[1] if is_past(found[1]) else third_person(found[1])
    )
    return f"Your {relative} {verb}{found[2].replace(' your ', ' their ')}"


def as_question(statement: str) -> str:
    words = lower_first(statement.rstrip(".")).split()
    position = verb_position(words)
    if position is None or position > 7:
        return sentence(f"is it true that {' '.join(words)}", "?")
    subject, verb, rest = words[:position], words[position], words[position + 1 :]
    following = [word for word in rest if word not in WORDS["adverbs"]][:1]
    if (
        verb in AUXILIARIES - HAVE - DO
        or (verb in HAVE and following and is_participle(following[0]))
        or (verb in DO and following and lemma(following[0]))
    ):
        return sentence(" ".join([verb, *subject, *rest]), "?")
    if base := lemma(verb):
        helper = "did" if is_past(verb) else "does" if verb != base else "do"
        return sentence(" ".join([helper, *subject, base, *rest]), "?")
    return sentence(f"is it true that {' '.join(words)}", "?")


def as_statement(question: str) -> str:
    """Turns "Are you a student?" into "you are a student". Other text comes back as it is."""
    words = expand(question).rstrip("?. ").split()
    if len(words) < 3 or bare(words[0]) not in AUXILIARIES:
        return " ".join(words)
    helper, rest = words[0].lower(), words[1:]
    negation = [rest.pop(0)] if rest[0] == "not" else []
    if bare(rest[0]) in PRONOUNS | {"this", "that"} and rest[1] not in ("or", "and"):
        size = 1 + (
            bare(rest[0]) in ("this", "that") and len(rest) > 2 and not _opens_predicate(rest[1], helper)
        )
    else:
        first = 2 if bare(rest[0]) in WORDS["determiners"] else 1
        size = next(
            (n for n in range(first, len(rest)) if _opens_predicate(rest[n], helper)), max(len(rest) - 1, 1)
        )
    keeps_helper = helper != "do" or negation or rest[size : size + 1] == ["not"]
    return " ".join([*rest[:size], *([helper] if keeps_helper else []), *negation, *rest[size:]])


def _opens_predicate(word: str, helper: str) -> bool:
    word = bare(word)
    if helper not in BE:
        return word == "not" or (is_participle(word) if helper in HAVE else lemma(word) in (word, word[:-2]))
    openers = (WORDS["determiners"] | WORDS["prepositions"] | WORDS["adverbs"] | {"not", "more", "less"}) - {
        "of"
    }
    return word in openers or is_participle(word) or word.endswith("ing") or word[:1].isdigit()


def as_headcount(text: str) -> str:
    """Turns "we employ 4 people" into "we have 4 employees", so that both name what is counted."""
    return re.sub(
        r"\bemploy(s?)( .+?) people\b",
        lambda found: f"{'has' if found[1] else 'have'}{found[2]} employees",
        text,
    )
