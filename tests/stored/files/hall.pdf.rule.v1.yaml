# An onlyif rule, for review. Correct each `text`, `question` and `rule`.
# A `quote` must stay in the document's own words.
# A rule uses and, or, not, brackets and at_least(2, c1, c2, c3).
format: 1
question: Can I hire the hall?
sources:
  hall.pdf: a6945ec0f69c2a5c

answers:
- text: 'yes'
  rule: c1 and c2
  quote: You can hire the hall if you are a member and you live in the town.

conditions:
  c1:
    text: You are a member.
    question: Are you a member?
    quote: you are a member
  c2:
    text: You live in the town.
    question: Do you live in the town?
    quote: you live in the town
