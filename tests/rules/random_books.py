"""Well-typed books and people, drawn at random, and plain Python that says what they come to."""

import calendar
import math
import re
from datetime import date, timedelta
from fractions import Fraction
from types import SimpleNamespace

from small_books import TODAY

OPTIONS = ["red", "green", "blue"]
VARIABLES = {"n1": "number", "n2": "number", "w1": "whole", "d1": "date", "d2": "date"}
VARIABLES |= {"k1": "choice", "k2": "choice", "b1": "truth", "b2": "truth"}
FIELDS = {"n": "number", "w": "whole", "d": "date", "k": "choice", "b": "truth"}
LISTS = ("xs", "ys")
VALUES = {
    "number": [-2, 0, 0.5, 1, 2, 2.5, 3, 10],
    "whole": [0, 1, 2, 3],
    "date": ["2024-01-30", "2024-01-31", "2024-02-29", "2025-02-28", "2025-03-01", "2025-06-16"],
    "choice": OPTIONS,
    "truth": [True, False],
}
DECLARED = {
    "number": {"type": "number"},
    "whole": {"type": "number", "whole": True},
    "date": {"type": "date"},
    "choice": {"type": "choice", "options": OPTIONS},
    "truth": {"type": "boolean"},
}
# <kind> is an expression of that kind. After a colon come the names that a loop sets for it.
_ANY = ["(<@> if <truth> else <@>)", '{"red": <@>, "green": <@>, "blue": <@>}[<choice>]']
FORMS = {
    "number": [
        *("<whole>", "(<number> + <number>)", "(<number> - <number> + <number>)", "(<number> * <number>)"),
        *(
            "(<number> / <number>)",
            "(-<number>)",
            "abs(<number>)",
            "round(<number>, 1)",
            "<numbers>[<place>]",
        ),
        *("min(<number>, <number>)", "max(<number>, <number>, <number>)", "sum(<numbers>)", "sum(<numbers>)"),
        *("max(<numbers>, default=<number>)", "min(<numbers>, default=0)", "min(<numbers>)"),
    ],
    "whole": [
        *("floor(<number>)", "ceil(<number>)", "len(<records>)", "len(<numbers>)", "(<whole> + <whole>)"),
        *("months_between(<date>, <date>)", "years_between(<date>, <date>)", "<date>.month"),
        *("min(days_between(<date>, <date>), 4)", "sum(<truth:r> for r in <records>)"),
    ],
    "truth": [
        *(
            "(<truth> and <truth>)",
            "(<truth> or <truth> or <truth>)",
            "(not <truth>)",
            "(<truth> == <truth>)",
        ),
        *("(<number> <sign> <number>)", "(<number> <sign> <number>)", "(<number> < <number> <= <number>)"),
        *("(<date> <sign> <date>)", "(<choice> == <choice>)", '(<choice> not in ["red", "blue"])'),
        *("(<number> in <numbers>)", "(<numbers> == <numbers>)", "at_least(2, <truth>, <truth>, <truth>)"),
        *("any([<truth:r> for r in <records>])", "all([<truth:r> for r in <records> if <truth:r>])"),
    ],
    "date": [
        *(
            "(<date> + <period>)",
            "(<date> - <period>)",
            "max(<date>, <date>)",
            "date(2024, <date>.month, 28)",
        ),
        "min([r.d for r in <records>], default=<date>)",
    ],
    "period": ["days(<whole>)", "weeks(<whole>)", "months(<whole>)", "years(<whole>)"],
    "choice": [],
    "record": ["<records>[<place>]", "max(<records>, key=<key>)"],
    "records": [
        *("[r for r in <records> if <truth:r>]", "sorted(<records>, key=<key>, reverse=<truth>)"),
        *("sorted(<records>, key=<key>)", "<records><slice>", "(<records> + <records>)"),
        "[r for g in group_by(<records>, key=<key>) for r in g.items<slice>]",
    ],
    "numbers": [
        *("[<number:r> for r in <records>]", "[<number:r> for r in <records> if <truth:r>]"),
        *("[<number:ir> for i, r in enumerate(<records>, 1)]", "[<number>, <number>]", "sorted(<numbers>)"),
        *("<numbers><slice>", "[<number:i> for i in range(min(<whole>, 3))]", "(<numbers> + <numbers>)"),
        '[sum(r.n for r in g.items) * len(g.items) for g in group_by(<records>, key="k")]',
    ],
}
PLAIN = {
    "sign": ["<", "<=", ">", ">=", "==", "!="],
    "place": ["0", "0", "1", "-1", "w1"],
    "slice": ["[1:]", "[:1]", "[:2]", "[1:3]", "[:-1]", "[::-1]", "[:w1]"],
    "number": ["0", "1", "2", "2.5", "10"],
    "whole": ["0", "1", "2"],
    "truth": ["True", "False"],
    "date": ["today", "date(2024, 2, 29)", "date(2025, 1, 31)"],
    "period": ["days(1)", "months(1)", "years(1)"],
    "choice": [f'"{each}"' for each in OPTIONS],
    "record": ["xs[0]"],
    "records": ["xs", "xs", "ys"],
    "numbers": ["[r.n for r in xs]", "[1, 2]"],
}
RESULTS = ["number", "number", "number", "whole", "truth", "truth", "date"]


class RandomBook:
    def __init__(self, random):
        self.random, self.kinds, self.keys = random, dict(VARIABLES), ['"n"', '"k"', '"d"']
        self.calls, conditions, values = {}, {}, {}
        for n in range(random.randint(0, 2)):
            conditions[f"c{n}"] = {"text": "It is so.", "quote": "q"}
            if random.random() < 0.7:
                plain = f"n1 {random.choice(PLAIN['sign'])} {random.choice(PLAIN['number'])}"
                conditions[f"c{n}"]["when"] = random.choice([plain, self.expression("truth", 1)])
            elif random.random() < 0.3:
                conditions[f"c{n}"]["assume"] = random.random() < 0.5
            self.kinds[f"c{n}"] = "truth"
        for n in range(random.randint(0, 3)):
            values[f"v{n}"] = self._value(f"v{n}")
        fields = {name: self._declared(kind) for name, kind in FIELDS.items()}
        variables = {name: self._declared(kind) for name, kind in VARIABLES.items()}
        variables |= {name: {"type": "list", "fields": fields} for name in LISTS}
        answer = {"text": "it", "quote": "q", "formula": self.expression(random.choice(RESULTS), 3)}
        if random.random() < 0.3:
            answer["rule"] = self.expression("truth", 2)
        self.data = {"format": 3, "variables": variables, "conditions": conditions, "values": values}
        self.data["decisions"] = {"asked": {"question": "What?", "answers": [answer]}}

    def _declared(self, kind):
        assumes = self.random.random() < 0.1
        return DECLARED[kind] | ({"assume": self.random.choice(VALUES[kind])} if assumes else {})

    def _value(self, name):
        random, kind, local = self.random, self.random.choice(RESULTS), self.random.choice(["", "r", "ir"])
        cases = [
            {"when": self.expression("truth", 1, local), "then": self.expression(kind, 1, local)}
            for _ in range(random.randint(0, 2))
        ]
        if not cases or random.random() < 0.9:
            cases.append({"then": self.expression(kind, 2, local)})
        if local:
            self.calls.setdefault(kind, []).append(f"{name}({'<whole>, ' * (local == 'ir')}<record>)")
            self.keys += [name] * 3 * (local == "r")
        else:
            self.kinds[name] = kind
        return {"of": list(local), "cases": cases, "quote": "q"}

    def expression(self, kind, depth, local=""):
        random = self.random
        if kind == "key":
            return random.choice(self.keys)
        if kind == "record" and "r" in local and random.random() < 0.8:
            return "r"
        if depth <= 0 or kind not in FORMS or random.random() < 0.15:
            names = [name for name, own in self.kinds.items() if own == kind]
            names += [f"r.{name}" for name, own in FIELDS.items() if own == kind] * 4 * ("r" in local)
            names += ["i"] * 3 * ("i" in local and kind in ("number", "whole"))
            return random.choice(names if names and random.random() < 0.7 else PLAIN[kind])
        forms = [*FORMS[kind], *self.calls.get(kind, []) * 2, *(each.replace("@", kind) for each in _ANY)]
        forms += [f"<record>.{name}" for name, own in FIELDS.items() if own == kind]
        return re.sub(
            r"<([a-z]+):?([a-z]*)>",
            lambda hole: self.expression(hole[1], depth - 1, local + hole[2]),
            random.choice(forms),
        )

    def person(self):
        def drawn(kinds):
            return {name: self.random.choice(VALUES[kind]) for name, kind in kinds.items()}

        judged = {name: "truth" for name, each in self.data["conditions"].items() if "when" not in each}
        lists = {name: [drawn(FIELDS) for _ in range(self.random.randint(0, 3))] for name in LISTS}
        return drawn(VARIABLES | judged) | lists


class Period:
    def __init__(self, days=0, months=0):
        self.days, self.months = int(days), int(months)

    def __radd__(self, day):
        year, month = divmod(day.year * 12 + day.month - 1 + self.months, 12)
        last = calendar.monthrange(year, month + 1)[1]
        return date(year, month + 1, min(day.day, last)) + timedelta(self.days)

    def __rsub__(self, day):
        return day + Period(-self.days, -self.months)


def _months_between(start, end):
    if end < start:
        return -_months_between(end, start)
    count = (end.year - start.year) * 12 + end.month - start.month
    return count if end.day >= start.day else count - 1


def _by(key):
    return (lambda record: getattr(record, key)) if isinstance(key, str) else key


def _group_by(items, key):
    keys = [_by(key)(each) for each in items]
    return [
        SimpleNamespace(key=own, items=[item for item, k in zip(items, keys, strict=True) if k == own])
        for own in dict.fromkeys(keys)
    ]


def _round(number, places):
    size = Fraction(math.floor(abs(number) * 10**places + Fraction(1, 2)), 10**places)
    return size if number >= 0 else -size


PYTHON = {
    "today": TODAY,
    "exact": Fraction,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": _round,
    "max": lambda *given, key=None, **more: max(*given, key=_by(key), **more),
    "sorted": lambda items, key=None, reverse=False: sorted(items, key=_by(key), reverse=reverse),
    "group_by": _group_by,
    "at_least": lambda count, *tests: sum(tests) >= count,
    "date": date,
    "days": Period,
    "weeks": lambda n: Period(7 * n),
    "months": lambda n: Period(months=n),
    "years": lambda n: Period(months=12 * n),
    "days_between": lambda start, end: (end - start).days,
    "months_between": _months_between,
    "years_between": lambda start, end: int(_months_between(start, end) / 12),
}


def _typed(value):
    if isinstance(value, list):
        return [SimpleNamespace(**{key: _typed(each) for key, each in item.items()}) for item in value]
    if isinstance(value, str) and value not in OPTIONS:
        return date.fromisoformat(value)
    return Fraction(value) if isinstance(value, float) else value


def by_python(data, facts):
    """What the answer comes to: "none" where its rule fails, and "error" where Python raises."""
    names = PYTHON | {name: _typed(value) for name, value in facts.items()}
    worked = {name: {"cases": [{"then": c["when"]}]} for name, c in data["conditions"].items() if "when" in c}
    worked |= data["values"]
    lazy = "|".join(["^$", *(name for name, each in worked.items() if not each.get("of"))])

    def run(text, scope):
        text = re.sub(r"\d+\.\d+", r'exact("\g<0>")', text).replace(" / ", " * exact(1) / ")
        return eval(re.sub(rf"\b(?:{lazy})\b", r"\g<0>()", text), names | scope)

    def function(value):
        def called(*given):
            scope = dict(zip(value.get("of", ()), given, strict=True))
            for case in value["cases"]:
                if run(case.get("when", "True"), scope):
                    return run(case["then"], scope)
            raise ValueError("no case holds")

        return called

    names |= {name: function(each) for name, each in worked.items()}
    (answer,) = data["decisions"]["asked"]["answers"]
    try:
        return run(answer["formula"], {}) if run(answer.get("rule", "True"), {}) else "none"
    except (ZeroDivisionError, IndexError, ValueError):
        return "error"
