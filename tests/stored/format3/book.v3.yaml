# Signed off by the committee.
format: 3
variables:
  age: {type: number, unit: years, question: "What is your age, please?"}  # reworded
  days_late: {type: number, unit: days, whole: true}
conditions:
  member: {text: You are a paid-up member., quote: Members}
  # The insurer insists on this one.
  adult: {text: You are 18 or over., when: age >= 18, quote: 18 or over}
  volunteer: {text: You volunteer., quote: you volunteer}
values:
  late_charge:
    formula: min(days_late * 2.00, 30)  # set in March
    quote: £2 for each day
    ruling: Sundays count as days.
    approved: true

# What people ask.
decisions:
  borrow:
    question: Can I borrow a drill?
    answers:
      - {text: yes, rule: member and adult, quote: can borrow a drill}
  charge:
    question: What do I owe for being late?
    is_burden: true
    answers:
      - {text: the charge, formula: late_charge, unit: £, quote: The charge is}
  locker:
    question: Can I rent a locker?
    answers:
      - {text: yes, rule: volunteer, quote: You can rent a locker}
examples:
  - {decision: borrow, facts: {member: true, age: 17}, expect: no}  # a real case
  - {decision: charge, facts: {days_late: 40}, expect: 30}
  - {decision: charge, about: The cap was overlooked., facts: {days_late: 20}, expect: 40, disputed: true}
accepted:
  disputed-dce03d: 'charge: a second reader disagrees in the example at line 36. For days_late=20 (The cap was overlooked.), it expects 40 and gets £30.'
  unused-bc2e56: no decision uses "You must wear goggles." (policy.md › Lockers)
sources:
  policy.md: 80a47d0f30c764fc

# The words that this book was reviewed against. Leave them to `onlyif check --accept`.
reviewed_against:
  policy.md:
    file: f7d5c6a8e6ddab81cec0fd0d6637281f71d3cc35abc044b7e48d3cb55bfe909a
    text:
      - heading 1 Tool library
      - paragraph 0 Welcome to the tool library.
      - heading 2 Borrowing
      - paragraph 0 Members can borrow a drill if they are 18 or over.
      - heading 2 Late returns
      - paragraph 0 The charge is £2 for each day that a tool is late, up to £30.
      - heading 2 Lockers
      - paragraph 0 You can rent a locker if you volunteer.
      - paragraph 0 You must wear goggles.
