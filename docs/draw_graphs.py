"""Writes graphs.md from the compiled graphs."""

from pathlib import Path

import onlyif

PAGE = Path(__file__).with_name("graphs.md")


def drawn() -> str:
    text = (
        "# The graphs\n\nDrawn from the compiled graphs by `./run python "
        "docs/draw_graphs.py`. Dotted edges are choices.\n"
    )
    for method in ("auto", "conditions", "evidence"):
        diagram = onlyif.build_graph(method=method).get_graph().draw_mermaid(with_styles=False)
        text += f"\n## {method}\n\n```mermaid\n{diagram}```\n"
    return text


if __name__ == "__main__":
    PAGE.write_text(drawn(), encoding="utf-8")
