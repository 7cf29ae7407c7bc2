"""An update by the local engine, which writes each touched decision afresh and fits it into the book."""

import re
from collections.abc import Mapping

from onlyif.documents.quoting import plain
from onlyif.drafting.by_question import Loaded, book_of, topics_in
from onlyif.drafting.naming import renamed
from onlyif.drafting.replies import Mistakes
from onlyif.drafting.updating import Update
from onlyif.engines.chat.caller import PartlyUsable
from onlyif.engines.choice import Model
from onlyif.engines.protocol import Topic
from onlyif.english.names import unused
from onlyif.errors import ModelError
from onlyif.rules.book import Book, Decision
from onlyif.rules.book_writing import Data, as_data
from onlyif.rules.dependencies import section_of

REWRITTEN = "This rule was written afresh, and used to be: {}. Check it, then delete this note."
DO_BETTER = (
    "Use a chat model, with --model or --print-prompt, or edit the book and run `onlyif check --accept`."
)


def updated(update: Update, documents: Loaded, model: Model, warnings: list[str]) -> Data:
    book = book_of(_topics_of(update, model), documents, model, warnings)
    entries = _as_entries(book, update) if book else {"decisions": {}}
    for name in update.touched:
        quoted = [each for each in update.book.decisions[name].answers if each.quote]
        if quoted and not any(map(update.sources.find, quoted)):
            entries["decisions"].setdefault(name, None)  # the document no longer decides it
        elif name not in entries["decisions"]:
            raise ModelError(f"The local engine could not write {name} again. {DO_BETTER}")
    try:
        return update.draft.with_entries(as_data(entries))
    except (Mistakes, PartlyUsable) as error:
        raise ModelError(f"The local engine's rules do not fit the book: {error} {DO_BETTER}") from None


def _as_entries(book: Book, update: Update) -> Data:
    old, names = update.book, _names_in_the_old(book, update)
    entries: Data = {"variables": {}, "conditions": {}, "decisions": {}}
    for name, variable in book.variables.items():
        entries["variables"][names[name]] = variable.model_dump(exclude_defaults=True)
    for name, condition in book.conditions.items():
        condition.when = renamed(condition.when, names)
        entries["conditions"][names[name]] = condition.model_dump(exclude_defaults=True)
    for name, decision in book.decisions.items():
        for answer in decision.answers:
            answer.rule, answer.formula = renamed(answer.rule, names), renamed(answer.formula, names)
        if name in old.decisions and not _keeps_the_logic(old.decisions[name], decision, old, names):
            decision.note = REWRITTEN.format("; ".join(_logic_of(old.decisions[name])))
        entries["decisions"][name] = decision.model_dump(exclude_defaults=True)
    return entries


def _topics_of(update: Update, model: Model) -> list[Topic]:
    """The decisions that were touched, and those of any new section."""
    decisions = update.book.decisions
    topics = [Topic(name, decisions[name].question, decisions[name].is_burden) for name in update.touched]
    for revision in {id(each.revision): each.revision for each in update.changes}.values():
        known = {each.section for each in revision.before}
        new = [each for each in revision.after if each.section not in known]
        for topic in topics_in(new, model) if new and (revision.before or revision.is_new) else ():
            if all(plain(topic.question) != plain(each.question) for each in decisions.values()):
                topics.append(
                    topic._replace(name=unused(topic.name, [*decisions, *(e.name for e in topics)]))
                )
    return topics


def _names_in_the_old(book: Book, update: Update) -> dict[str, str]:
    """A condition with the same quote is the owner's own, whatever they have named it."""
    old, names = update.book, dict[str, str]()

    def free(name: str) -> str:
        return unused(name, [*old.names, *old.values, *old.options, *names.values()])

    for name, variable in book.variables.items():
        known = old.variables.get(name)
        is_same = known and (known.type, known.unit) == (variable.type, variable.unit)
        names[name] = name if is_same else free(name)
    for name, condition in book.conditions.items():
        place = (condition.quote, condition.section)
        same = [
            key for key, each in old.conditions.items() if (each.quote, each.section or place[1]) == place
        ]
        is_replaceable = section_of(old, name) == "conditions" and f"conditions.{name}" not in update.locked
        own = same[0] if len(same) == 1 else name if is_replaceable or name in same else None
        names[name] = own if own and own not in names.values() else free(name)
    return names


def _logic_of(decision: Decision) -> list[str]:
    return [text for each in decision.answers for text in (each.rule, each.formula) if text]


def _keeps_the_logic(before: Decision, after: Decision, old: Book, names: Mapping[str, str]) -> bool:
    """Whether each old rule is still there, but for its figures and the conditions that were replaced."""
    shared = old.names & set(names.values())
    changing = (old.names | set(names.values())) - shared

    def blank(word: re.Match[str]) -> str:
        return "?" if word[0] in changing or word[0][0].isdigit() else word[0]

    def shape(decision: Decision) -> list[str]:
        return [re.sub(r"[\w.]+", blank, each) for each in _logic_of(decision)]

    return all(any(rule in each for each in shape(after)) for rule in shape(before))
