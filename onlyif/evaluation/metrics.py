"""Each benchmark's scores, by its own definition."""

import math
import re
import string
from collections import Counter
from collections.abc import Callable, Collection, Sequence

Scores = dict[str, float]
Conditional = tuple[str, Sequence[str]]

_PUNCTUATION = str.maketrans("", "", string.punctuation)


def normalise(text: str) -> str:
    """SQuAD's normal form: no case, punctuation or articles."""
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split())


def overlap_f1(predicted: Collection[object], gold: Collection[object]) -> float:
    if not predicted or not gold:
        return float(not predicted and not gold)
    return 2 * (Counter(predicted) & Counter(gold)).total() / (len(predicted) + len(gold))


def token_f1(predicted: str, gold: str) -> float:
    return overlap_f1(normalise(predicted).split(), normalise(gold).split())


def best_of(predicted: str, golds: Sequence[str]) -> Scores:
    return {
        "em": max(float(normalise(predicted) == normalise(gold)) for gold in golds),
        "f1": max(token_f1(predicted, gold) for gold in golds),
    }


def hotpotqa(predicted: str, gold: str) -> Scores:
    scores = best_of(predicted, [gold])
    closed = {normalise(predicted), normalise(gold)} & {"yes", "no", "noanswer"}
    return scores | {"f1": scores["em"]} if closed else scores


def best_alignment(rows: int, columns: int, score: Callable[[int, int], float]) -> float:
    """The highest total over one-to-one pairings."""
    if columns > rows:
        return best_alignment(columns, rows, lambda row, column: score(column, row))
    totals = {0: 0.0}  # by the set of columns already paired
    for row in range(rows):
        gains = {1 << column: gain for column in range(columns) if (gain := score(row, column)) > 0}
        for used, total in list(totals.items()):
            for bit, gain in gains.items():
                if not used & bit:
                    totals[used | bit] = max(totals.get(used | bit, 0), total + gain)
    return max(totals.values())


def conditionalqa(predicted: Sequence[Conditional], gold: Sequence[Conditional]) -> Scores:
    names = ("em", "f1", "em_with_conditions", "f1_with_conditions")
    if not gold:
        return dict.fromkeys(names, float(not predicted))
    padded = [*predicted, *[("", ())] * (len(gold) - len(predicted))]
    table = []
    for text, conditions in padded:
        pairs = [
            (best_of(text, [answer]), overlap_f1(set(conditions), set(needed))) for answer, needed in gold
        ]
        table.append(
            [
                plain | {f"{name}_with_conditions": value * weight for name, value in plain.items()}
                for plain, weight in pairs
            ]
        )
    penalty = math.exp(1 - len(padded) / len(gold))

    def total(name: str) -> float:
        return best_alignment(len(padded), len(gold), lambda row, column: table[row][column][name])

    return {name: penalty * total(name) / len(gold) for name in names}


def _drop_tokens(span: str) -> list[str]:
    tokens = []
    for token in re.split(r"[ -]", span.lower()):
        for form in (token, normalise(token)):
            if re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", form):
                tokens.append(str(float(form)))
                break
        else:
            tokens += normalise(token).split()
    return tokens


def _drop_pair(predicted: list[str], gold: list[str]) -> float:
    numbers = {token for token in gold if re.fullmatch(r"[0-9]+\.[0-9]+", token)}
    return overlap_f1(set(predicted), set(gold)) if not numbers or numbers & set(predicted) else 0.0


def drop(predicted: Sequence[str], golds: Sequence[Sequence[str]]) -> Scores:
    """Spans are bags of words, paired one to one; a span with the wrong number scores nothing."""
    ours = [_drop_tokens(span) for span in predicted]

    def against(gold: Sequence[str]) -> tuple[float, float]:
        theirs = [_drop_tokens(span) for span in gold]
        total = best_alignment(
            len(ours), len(theirs), lambda row, column: _drop_pair(ours[row], theirs[column])
        )
        return float(sorted(ours) == sorted(theirs)), round(total / max(len(ours), len(theirs)), 2)

    exact, partial = zip(*map(against, golds), strict=True)
    return {"em": max(exact), "f1": max(partial)}
