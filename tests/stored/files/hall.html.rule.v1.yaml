# An onlyif rule, for review. Correct each `text`, `question` and `rule`.
# A `quote` must stay in the document's own words.
# A rule uses and, or, not, brackets and at_least(2, c1, c2, c3).
format: 1
question: Can I hire the hall?
sources:
  hall.html: d39f8b91c3883daf

answers:
- text: 'yes'
  rule: c1 and c2
  quote: You can hire the hall if you are a member and you live in the town.
  section: Hall

conditions:
  c1:
    text: You are a member.
    question: Are you a member?
    quote: you are a member
    section: Hall
  c2:
    text: You live in the town.
    question: Do you live in the town?
    quote: you live in the town
    section: Hall
