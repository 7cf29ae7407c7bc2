"""The comparison as an SVG: a dot for each method's score, on its 95% interval."""

from html import escape

from onlyif.evaluation.comparison import Runs, interval

LEFT, SCALE, ROW = 130, 4.6, 30


def as_svg(runs: Runs, metric: str, title: str) -> str:
    bottom = 40 + ROW * len(runs)
    shapes = [f'<text x="10" y="20" font-weight="bold">{escape(title)}: {metric}, with 95% intervals</text>']
    for tick in range(0, 101, 20):
        x = LEFT + SCALE * tick
        shapes.append(
            f'<path d="M{x} 34V{bottom}" stroke="#ddd"/><text x="{x}" y="{bottom + 16}" '
            f'text-anchor="middle">{tick}</text>'
        )
    for number, (name, run) in enumerate(runs.items()):
        y, score = 55 + ROW * number, interval(run, metric)
        mean, low, high = (round(LEFT + SCALE * value, 1) for value in score)
        shapes.append(
            f'<text x="{LEFT - 10}" y="{y + 4}" text-anchor="end">{escape(name)}</text>'
            f'<path d="M{low} {y}H{high}" stroke="#0969da" stroke-width="2"/>'
            f'<circle cx="{mean}" cy="{y}" r="5" fill="#0969da"/><text x="{high + 10}" '
            f'y="{y + 4}">{score.mean:.1f}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="650" height="{bottom + 28}" '
        f'font-family="sans-serif" '
        f'font-size="13"><rect width="100%" height="100%" fill="white"/>{"".join(shapes)}</svg>\n'
    )
