# An onlyif rule, for review. Correct each `text`, `question` and `rule`.
# A `quote` must stay in the document's own words.
# A rule uses and, or, not, brackets and at_least(2, c1, c2, c3).
format: 1
question: Can I get a permit?
sources:
  permit.md: 6578fd6bd3cedd2c

answers:
- text: 'yes'
  rule: c1 and c2
  quote: You can get a permit if you live in the zone and you own a car.
  section: Permits

conditions:
  c1:
    text: You live in the zone.
    question: Do you live in the zone?
    quote: you live in the zone
    section: Permits
  c2:
    text: You own a car.
    question: Do you own a car?
    quote: you own a car
    section: Permits
