"""Instructions to a chat model for compiling a whole document, and for finding a question in the book."""

LIST_DECISIONS = """\
List every decision that the document makes about a person: whether they can get or must do something, \
and how much or how long. Give each as one "question" that they would ask, in the first person, standing \
alone, with no detail of their situation, and a short snake_case "name". One question covers a matter with \
all its conditions, tiers and exceptions. Leave out background and mere advice. "is_burden" is true where a \
yes, or a larger amount, is bad for the person, as a fee or a duty is."""

SHARE_NAMES = """\
Each numbered entry is a fact or a question about a person, with the section that it is from. Give "names", \
one for each entry in order: two to four snake_case words that a clerk would head a column with, such as \
permanent_employee, age or months_of_service. A fact's name says what is true, with its limit if it has one. \
Give two entries the same name only if their answers must be the same for every person."""

SAME_QUESTION = """\
Give the "number" of the listed question that is "asked" in other words, or of which it is one person's \
case. A yes to one must be a yes to the other: "Is it free?" is not "Must I pay?". Null if there is none."""
