"""Instructions to a chat model for finding a question in a rulebook."""

SAME_QUESTION = """\
Give the "number" of the listed question that is "asked" in other words, or of which it is one person's \
case. A yes to one must be a yes to the other: "Is it free?" is not "Must I pay?". Null if there is none."""
