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
