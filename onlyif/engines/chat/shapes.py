"""The shapes that a chat model replies in. Flat, because servers reject recursive schemas.

Reasoning comes first in each, so that it is written before the verdict.
"""

from pydantic import BaseModel, ConfigDict

from onlyif.engines.protocol import Comparison
from onlyif.english.arithmetic import Operation
from onlyif.rules.answers import Verdict


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Cited(Reply):
    unit: int | None = None
    quote: str


class OpenCondition(Cited):
    answer: str


class Gap(Reply):
    lacks: str | None


class Restated(Reply):
    question: str | None


class Tested(Reply):
    name: str
    test: str
    question: str | None = None


class ListedCondition(Reply):
    id: str
    unit: int
    quote: str
    text: str
    question: str
    see: list[int] = []
    variable: Tested | None = None
    is_side: bool = False


class RuledAnswer(Reply):
    text: str
    unit: int | None = None
    rule: str | None = None
    hedge: str | None = None


class Identified(Reply):
    conditions: list[ListedCondition]
    answers: list[RuledAnswer]
    question_has_facts: bool = False
    only_facts: bool = False
    summary: str | None = None


class Input(Reply):
    name: str
    unit: str
    question: str


class Amount(Reply):
    formula: str
    unit: str
    inputs: list[Input]


class AnswerWithAmount(RuledAnswer):
    amount: Amount | None = None


class IdentifiedWithAmounts(Identified):
    answers: list[AnswerWithAmount]  # type: ignore[assignment]


class Matched(Reply):
    number: int | None


class Judged(Reply):
    id: str
    because: str | None = None
    verdict: Verdict
    comparison: Comparison | None = None


class Verified(Reply):
    reasoning: str
    verdicts: list[Judged]


class Stated(Reply):
    name: str
    words: str
    value: str | bool | None = None


class Valued(Verified):
    values: list[Stated] = []


class Link(Reply):
    fact: int
    follows: str | None


class Linked(Verified):
    links: list[Link]


class LinkedAndValued(Linked, Valued):
    pass


class Picked(Reply):
    number: int
    text: str | None = None


class Mentioned(Reply):
    id: str
    is_true: bool


class Concluded(Reply):
    reasoning: str
    answers: list[Picked]
    only_mention: list[Mentioned] = []
    detail: str | None = None


class Interpreted(Reply):
    reasoning: str
    value: bool | None


class Generated(Reply):
    reasoning: str
    evidence: list[Cited] = []
    answers: list[str]
    open_conditions: list[OpenCondition] = []


class Explained(Reply):
    evidence: list[Cited]
    explanation: str
    answers: list[str]
    open_conditions: list[OpenCondition] = []


class Calculation(Reply):
    operation: Operation
    operands: list[str]
    labels: list[str] = []


class Worked(Explained):
    calculation: Calculation | None = None


class Direct(Reply):
    answers: list[str]
    evidence: list[Cited] = []
    open_conditions: list[OpenCondition] = []


Answering = Direct | Explained | Generated
