# The rulebook of home-office-policy.md, with its names shortened and one variable shared between decisions.
format: 3
sources:
  examples/home-office-policy.md: 99ffd297b6ae0be9

variables:
  days_at_home:
    type: number
    unit: days a week
    question: How many days a week do you work from home?
  service:
    type: number
    unit: months
    since: true
    question: How long have you worked here?

conditions:
  permanent_employee:
    text: You are a permanent employee.
    quote: you are a permanent employee
  home_2_days:
    text: You work from home at least 2 days a week.
    when: days_at_home >= 2
    quote: you work from home at least 2 days a week
  served_6_months:
    text: You have worked here for at least 6 months.
    when: service >= 6
    limit: at least 6 months
    quote: you have worked here for at least 6 months
  early_claim:
    text: Your manager has approved an early claim.
    quote: your manager has approved an early claim
  had_it_before:
    text: You have received the equipment allowance before.
    quote: you have received it before
  home_rarely:
    text: You work from home at most 1 day a week.
    when: days_at_home <= 1
    quote: 1 or fewer
  home_sometimes:
    text: You work from home 2 to 3 days a week.
    when: 2 <= days_at_home <= 3
    quote: 2 to 3
  home_mostly:
    text: You work from home at least 4 days a week.
    when: days_at_home >= 4
    quote: 4 or more

decisions:
  equipment_allowance:
    question: Can I claim the equipment allowance?
    is_burden: false
    answers:
    - text: 'yes'
      rule: permanent_employee and home_2_days and (served_6_months or early_claim) and not had_it_before
      quote: You can claim the equipment allowance
  broadband_payment:
    question: How much is the broadband payment?
    is_burden: false
    answers:
    - {text: £10, rule: home_rarely, quote: £10}
    - {text: £18, rule: home_sometimes, quote: £18}
    - {text: £30, rule: home_mostly, quote: £30}

examples:
- decision: equipment_allowance
  facts: {permanent_employee: true, days_at_home: 2, service: 6, early_claim: false, had_it_before: false}
  expect: 'yes'
- decision: equipment_allowance
  facts: {permanent_employee: true, days_at_home: 2, service: 5, early_claim: false, had_it_before: false}
  expect: 'no'
- decision: equipment_allowance
  facts: {permanent_employee: true, days_at_home: 2, service: 6}
  expect: it depends
- decision: broadband_payment
  facts: {days_at_home: 3}
  expect: £18
- decision: broadband_payment
  facts: {days_at_home: 4}
  expect: £30

# The words that this book was reviewed against. Leave them to `onlyif check --accept`.
reviewed_against:
  examples/home-office-policy.md:
    file: 789e5ae6bb69f5d17901765b372a5035fe6723bc84494a85a572893c337d87e1
    text:
    - heading 1 Home office policy
    - heading 2 Equipment allowance
    - 'paragraph 0 You can claim the equipment allowance if all of the following apply:'
    - item 1 you are a permanent employee
    - item 1 you work from home at least 2 days a week
    - 'item 1 you meet one of these conditions:'
    - item 2 you have worked here for at least 6 months
    - item 2 your manager has approved an early claim
    - paragraph 0 You cannot claim the allowance if you have received it before.
    - heading 2 Broadband payment
    - paragraph 0 The monthly broadband payment depends on how often you work from home.
    - row 0 Days at home | Payment
    - row 0 1 or fewer | £10
    - row 0 2 to 3 | £18
    - row 0 4 or more | £30
    - heading 2 Returning equipment
    - paragraph 0 Equipment must be returned to the facilities team within 14 days of your last working day.
