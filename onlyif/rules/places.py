"""Each part of a book by the path of keys that leads to it, so that a page can point at one."""

from onlyif.rules.book import Book, Entry, Where


def entries_of(book: Book) -> dict[Where, Entry]:
    found: dict[Where, Entry] = {}

    def add(entry: Entry, *where: str | int) -> None:
        found[where] = entry
        for key in ("answers", "see", "cases"):
            for number, each in enumerate(getattr(entry, key, ())):
                add(each, *where, key, number)
        for name, each in getattr(entry, "fields", {}).items():
            add(each, *where, "fields", name)
        if table := getattr(entry, "table", None):
            for number, each in enumerate(table.rows):
                add(each, *where, "table", "rows", number)

    for section in ("decisions", "conditions", "values", "variables"):
        for name, entry in getattr(book, section).items():
            add(entry, section, name)
    for number, example in enumerate(book.examples):
        add(example, "examples", number)
    return found


def places_in(book: Book) -> dict[int, Where]:
    """By each entry's `id`."""
    return {id(entry): where for where, entry in entries_of(book).items()}


def as_address(where: Where) -> str:
    return ".".join(map(str, where))


def from_address(address: str) -> Where:
    """No name starts with a digit."""
    return tuple(int(each) if each.isdecimal() and len(each) < 9 else each for each in address.split("."))


def place_in_words(where: Where) -> str:
    """As "leave days, case 2"."""
    counted = {"answers": "answer", "see": "definition", "cases": "case", "rows": "row"}
    if where[0] == "examples":
        return f"example {int(where[1]) + 1}"
    words = str(where[1]).replace("_", " ")
    if isinstance(where[-1], int):
        return f"{words}, {counted[str(where[-2])]} {where[-1] + 1}"
    return ", ".join([words, *(str(each).replace("_", " ") for each in where[3::2])])
