"""Writes a book as YAML: afresh, or over its owner's own text, whose comments and order stay."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, pairwise
from typing import Any

import yaml
from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import SingleQuotedScalarString

from onlyif.errors import InputError
from onlyif.rules.book import Book
from onlyif.rules.book_file import parse_yaml

RULE_HEADER = """\
# An onlyif rule, for review. Correct each `text`, `question` and `rule`.
# A `quote` must stay in the document's own words.
# A rule uses and, or, not, brackets and at_least(2, c1, c2, c3).
"""
BOOK_HEADER = """\
# An onlyif rulebook, for review. Read each `ruling`, and add `approved: true` where you agree.
# A `quote` must stay in the document's own words. After an edit, run `onlyif check`.
"""
_RECORD_NOTE = "# The words that this book was reviewed against. Leave them to `onlyif check --accept`.\n"
_MOVED_NOTE = "\n# Comments that stood on lines which have been rewritten:\n"
_SECTIONS = (
    *("format", "one_question", "sources", "options", "holidays", "weekend", "equivalents", "variables"),
    *("conditions", "values", "decisions", "examples", "accepted", "reviewed_against"),
)
_FIRST = (
    *("decision", "about", "file", "type", "of", "text", "rule", "when", "then", "formula", "unit", "cases"),
    *("table", "hedge", "question"),
)
_NAMED = ("variables", "conditions", "values", "decisions", "fields")
_PLAIN = re.compile(r"true|false|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|[0-9]{4}-[0-9]{2}-[0-9]{2}")

Data = dict[str, Any]


def as_yaml(book: Book | Data, *, header: bool = True) -> str:
    data = as_data(book.as_json() if isinstance(book, Book) else book)
    is_rule_file = "one_question" in data
    order = ("format", "one_question", "sources", "decisions", *_SECTIONS) if is_rule_file else _SECTIONS
    text = "\n".join(
        _dumped({key: _styled(data[key], key)}) for key in dict.fromkeys([*order, *data]) if key in data
    )
    opening = RULE_HEADER if is_rule_file else BOOK_HEADER
    return opening + _with_record_note(text) if header else text


def as_data(value: Any) -> Any:
    """As `parse_yaml` would give it, with every scalar as text."""
    value = value if isinstance(value, dict | list) else to_jsonable_python(value)
    if isinstance(value, dict):
        return {str(key): as_data(each) for key, each in value.items()}
    if isinstance(value, list):
        return [as_data(each) for each in value]
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def rewritten(text: str, data: Data) -> str:
    """`text` with only those entries changed in which `data` differs."""
    text = text.replace("\r\n", "\n")  # a file is written with its own system's line ends
    before, after = parse_yaml(text, "The book")[0], as_data(data)
    code, above = _without_comment_lines(text)
    tree = _yaml(text).load("\n".join([*code, ""]))
    _bring_up_to(tree, before, after)
    result = _with_comment_lines(code, above, _dumped(tree, text).rstrip("\n").split("\n"))
    if not _holds(result, after):  # an entry that changed was shared through an alias
        result = as_yaml(after)
    lost = Counter(_comments_in(text)) - Counter(_comments_in(result := _with_record_note(result)))
    return result + _MOVED_NOTE + "".join(f"{each}\n" for each in lost.elements()) if lost else result


def _holds(text: str, data: Data) -> bool:
    try:
        return bool(parse_yaml(text, "The book")[0] == data)
    except InputError:
        return False


def _without_comment_lines(text: str) -> tuple[list[str], list[list[str]]]:
    """The other lines, and the comments and empty lines that stand above each of them and above the end.

    Such a comment is about what follows it, but ruamel would tie it to what precedes it.
    """
    scalars = (each for each in yaml.scan(text) if isinstance(each, yaml.ScalarToken))
    within = {n for each in scalars for n in range(each.start_mark.line + 1, each.end_mark.line)}
    code, above = list[str](), [list[str]()]
    for number, line in enumerate(text.removesuffix("\n").split("\n")):
        if number not in within and line.strip()[:1] in ("", "#"):
            above[-1].append(line)
        else:
            code.append(line)
            above.append([])
    return code, above


def _with_comment_lines(old: list[str], above: list[list[str]], new: list[str]) -> str:
    lines: list[str] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal" or end - start == new_end - new_start:
            for comments, line in zip(above[start:end], new[new_start:new_end], strict=True):
                lines += [*comments, line]
        else:
            lines += [*chain(*above[start:end]), *new[new_start:new_end]]
    return "\n".join([*lines, *above[-1], ""])


def _bring_up_to(tree: Any, before: Any, after: Any) -> None:
    if isinstance(after, dict):
        for key in before.keys() - after.keys():
            del tree[key]
        for key, value in after.items():
            if key == "approved" and key not in before and "ruling" in tree:
                tree.insert(list(tree).index("ruling") + 1, key, _styled(value))
            elif key not in before:
                tree[key] = _styled(value, key)
            elif before[key] != value:
                _replace(tree, key, before[key], value)
        return
    runs = SequenceMatcher(None, [*map(repr, before)], [*map(repr, after)], autojunk=False).get_opcodes()
    for tag, start, end, new_start, new_end in reversed(runs):
        if tag == "equal":
            continue
        if end - start == new_end - new_start:
            for n in range(end - start):
                _replace(tree, start + n, before[start + n], after[new_start + n])
            continue
        del tree[start:end]
        for n, value in enumerate(after[new_start:new_end], start):
            tree.insert(n, _styled(value))


def _replace(tree: Any, key: str | int, before: Any, after: Any) -> None:
    if before and type(before) is type(after) and isinstance(after, dict | list):
        _bring_up_to(tree[key], before, after)
    elif before != after:
        tree[key] = _styled(after, key)


def _styled(value: Any, key: str | int = "") -> Any:
    """A person's facts, a row and a list of options each go on one line."""
    if isinstance(value, dict):
        order = value if key in (*_NAMED, "facts", "options") else dict.fromkeys([*_FIRST, *value])
        entries = CommentedMap((_styled(each), _styled(value[each], each)) for each in order if each in value)
        if key == "facts":
            entries.fa.set_flow_style()
        return entries
    if isinstance(value, list):
        items = CommentedSeq(_styled(each) for each in value)
        if key not in ("text", "rows") and not any(isinstance(each, dict) for each in value):
            items.fa.set_flow_style()
        return items
    if value is None or _PLAIN.fullmatch(value):
        return value
    # Another reader of YAML would take the option "no" or "007" for something other than text.
    is_text = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value, (True, False)).endswith(":str")  # type: ignore[no-untyped-call]
    return value if is_text else SingleQuotedScalarString(value)


class _OnlyText(VersionedResolver):
    """Every scalar but null is text, as it is for `parse_yaml`, so 10.50 is written back as it stood."""

    def add_version_implicit_resolver(self, version: Any, tag: Any, regexp: Any, first: Any) -> None:
        if tag.endswith(":null"):
            super().add_version_implicit_resolver(version, tag, regexp, first)


def _yaml(like: str) -> YAML:
    writer = YAML()
    writer.Resolver, writer.preserve_quotes, writer.width = _OnlyText, True, 100_000
    writer.brace_single_entry_mapping_in_flow_sequence = True
    step = len(found[1]) if (found := re.search(r"(?m)^\w+:\s*\n( +)\w", like)) else 2
    dash = len(found[2]) if (found := re.search(r"(?m)^( *)\w+:\s*\n\1( *)- ", like)) else 0
    writer.indent(mapping=step, sequence=dash + 2, offset=dash)
    return writer


def _dumped(tree: Any, like: str = "") -> str:
    _yaml(like).dump(tree, written := io.StringIO())
    return written.getvalue()


def _with_record_note(text: str) -> str:
    if _RECORD_NOTE in text:
        return text
    return re.sub(r"\n+reviewed_against:", f"\n\n{_RECORD_NOTE}reviewed_against:", text)


def _comments_in(text: str) -> Iterator[str]:
    for token, following in pairwise(yaml.scan(text)):
        for comment in re.findall(r"#[^\r\n]*", text[token.end_mark.index : following.start_mark.index]):
            yield comment.rstrip()
