"""Methods side by side, with paired bootstrap intervals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from onlyif.evaluation.predictions import Scored

RESAMPLES = 2000

Runs = Mapping[str, Sequence[Scored]]


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def bootstrap(values: Sequence[float]) -> Interval:
    """The mean and its 95% interval, in points. Give differences item by item for a paired one."""
    points, random = 100 * np.array(values), np.random.default_rng(0)
    means = [random.choice(points, len(points)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return Interval(float(points.mean()), float(low), float(high))


def interval(scored: Sequence[Scored], metric: str) -> Interval:
    return bootstrap([each.scores[metric] for each in scored])


def as_table(runs: Runs, headline: str) -> str:
    """Markdown: a row for each measure and a column for each method."""
    first_name, first = next(iter(runs.items()))
    metrics = list(first[0].scores)
    rows = [[f"{len(first):,} items", *runs], ["---"] * (len(runs) + 1)]
    rows += [[metric, *(_mean(run, metric) for run in runs.values())] for metric in metrics]
    rows.append(
        [
            f"{headline}, 95% interval",
            *("{1:.1f} to {2:.1f}".format(*interval(run, headline)) for run in runs.values()),
        ]
    )
    if len(runs) > 1:
        gaps = [
            [a.scores[headline] - b.scores[headline] for a, b in zip(run, first, strict=True)]
            for run in list(runs.values())[1:]
        ]
        rows.append(
            [
                f"against {first_name}, paired",
                "",
                *("{:+.1f} ({:+.1f} to {:+.1f})".format(*bootstrap(gap)) for gap in gaps),
            ]
        )
    for group in sorted({group for each in first for group in each.item.groups}):
        members = [[each for each in run if group in each.item.groups] for run in runs.values()]
        for metric in [name for name in metrics if name.startswith(("em", "f1"))] or [headline]:
            rows.append([f"{group} ({len(members[0])}): {metric}", *(_mean(run, metric) for run in members)])
    for cost in ("model_calls", "input_tokens", "output_tokens", "seconds"):
        spent = [
            [getattr(each.result.usage, cost) for each in run if each.result] or [0] for run in runs.values()
        ]
        rows.append(
            [
                f"{cost} an item",
                *(f"{np.mean(amounts):.{2 if cost == 'seconds' else 1}f}" for amounts in spent),
            ]
        )
    rows.append(["crashes", *(str(sum(each.result is None for each in run)) for run in runs.values())])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _mean(scored: Sequence[Scored], metric: str) -> str:
    return f"{100 * np.mean([each.scores[metric] for each in scored]):.1f}"
