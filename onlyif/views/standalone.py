"""One self-contained page: the answer, the condition tree and the highlighted source."""

from html import escape

GENERATOR = '<meta name="generator" content="onlyif">'
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# Each verdict has its own line style and sign, as well as its own colour.
_STYLE = """
body{font:16px/1.5 system-ui,sans-serif;color:#1f2328;background:#fff;max-width:72rem;margin:auto;
padding:1rem 1.25rem;overflow-wrap:anywhere}
header{border-bottom:1px solid #d0d7de}header p{color:#59636e;margin:.2rem 0}
h1{font-size:1.5rem;line-height:1.3}
h2{font-size:.8rem;text-transform:uppercase;letter-spacing:.06em;color:#59636e;margin-top:1.4rem}
main{display:grid;gap:0 2.5rem;grid-template-columns:minmax(0,1fr)}
@media(min-width:50rem){main{grid-template-columns:minmax(0,5fr) minmax(0,6fr)}}
article{border:1px solid #d0d7de;border-radius:6px;padding:0 1rem 1rem;margin-bottom:1rem}
h3{font-size:1.05rem;margin:1rem 0 .3rem}article p{margin:.4rem 0}.name{color:#59636e;font-size:.85rem}
.item{text-indent:-.7em}table{border-collapse:collapse;margin:.5rem 0}
td,th{border:1px solid #d0d7de;padding:.2rem .6rem;text-align:left}summary{color:#59636e;cursor:pointer}
mark{color:inherit}.evidence{background:#ddf4ff}.satisfied{background:#dafbe1;border-bottom:2px solid #1a7f37}
.contradicted{background:#ffebe9;border-bottom:4px double #cf222e}
.not_mentioned{background:#fff8c5;border-bottom:2px dashed #9a6700}
.tag{text-indent:0;font-size:.72rem;font-weight:600;white-space:nowrap;margin-left:.3em;padding:0 .35em;
border:1px solid #d0d7de;border-radius:1em;scroll-margin:30vh}.tag:target{outline:2px solid #0969da}
.key{font-size:.85rem}a{color:#0969da;font-size:.8rem}
"""


def html_page(title: str, body: str, style: str = "") -> str:
    lines = [
        f'<!doctype html><html lang="en"><head><meta charset="utf-8">{GENERATOR}',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escape(title)}</title><style>{_STYLE}{style}</style></head><body>",
        f"{body}</body></html>\n",
    ]
    return "\n".join(lines)
