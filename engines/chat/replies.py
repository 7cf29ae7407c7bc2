"""The shapes that a chat model replies in. Flat, because servers reject recursive schemas.

Reasoning comes first in each, so that it is written before the verdict.
"""

from pydantic import BaseModel, ConfigDict

from onlyif.core.arithmetic import Operation
from onlyif.core.result import Verdict


class Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Cited(Reply):
    unit: int | None = None
    quote: str


class ListedCondition(Reply):
    id: str
    unit: int
    quote: str
    text: str
    question: str


class RuledAnswer(Reply):
    text: str
    unit: int | None = None
    rule: str | None = None


class Identified(Reply):
    conditions: list[ListedCondition]
    answers: list[RuledAnswer]
    summary: str = ""


class Verified(Reply):
    reasoning: str
    because: str | None = None
    figure: str | None = None
    rest_holds: bool | None = None
    verdict: Verdict


class Link(Reply):
    fact: int
    condition: str
    holds: bool


class Linked(Reply):
    reasoning: str
    links: list[Link]


class Interpreted(Reply):
    reasoning: str
    value: bool | None


class Generated(Reply):
    reasoning: str
    evidence: list[Cited]
    answers: list[str]


class Explained(Reply):
    evidence: list[Cited]
    explanation: str
    answers: list[str]


class Calculation(Reply):
    operation: Operation
    operands: list[str]
    labels: list[str] = []


class Worked(Reply):
    evidence: list[Cited]
    explanation: str
    calculation: Calculation | None = None
    answers: list[str]


class Direct(Reply):
    answers: list[str]
    evidence: list[Cited] = []
    open_conditions: list[Cited] = []


class Reasoned(Reply):
    reasoning: str
    answers: list[str]
    evidence: list[Cited] = []
    open_conditions: list[Cited] = []
