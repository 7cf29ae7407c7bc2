"""A book is untrusted input. docs/language.md states these limits, which are far above any real book."""

FILE_BYTES = 5_000_000
BYTES_OF_AN_ENTRY = 10
"""The least that an entry counts for, since a short one is as slow to read."""
FILE_NESTING = 16
ENTRIES = 5000
"""Of each kind: variables, conditions, values, decisions, and one value's cases or one decision's answers."""
EXPRESSION_LENGTH = 20_000
EXPRESSION_NESTING = 40
CHAIN = 50
"""How many values may each be built on the next."""
CONDITIONS_OF_A_RULE = 200
"""For a rule that a model writes."""
LIST_ITEMS = 10_000
NUMBER_BITS = 4000
STEPS = 1_000_000
"""For one person."""
