# An onlyif rulebook, for review. Read the examples first: each is a person on one of a rule's boundaries.
# A `quote` must stay in the document's own words. After an edit, run `onlyif check`.
# A rule uses the conditions' names, and, or, not, brackets and at_least(2, a, b, c).
format: 2
sources:
  office.md: 99ffd297b6ae0be9

variables:
  work_from_home:
    type: number
    unit: days a week
    question: How many days a week do you work from home?
  worked_here:
    type: number
    unit: months
    question: How long have you worked here?
  days_at_home:
    type: number
    question: 'Days at home: what is the figure?'

conditions:
  permanent_employee:
    text: You are a permanent employee.
    question: Are you a permanent employee?
    quote: you are a permanent employee
    section: Equipment allowance
  work_from_home_at_least_2_days_week:
    text: You work from home at least 2 days a week.
    question: Do you work from home at least 2 days a week?
    variable: work_from_home
    test: at least 2 days a week
    quote: you work from home at least 2 days a week
    section: Equipment allowance
  worked_here_at_least_6_months:
    text: You have worked here for at least 6 months.
    question: Have you worked here for at least 6 months?
    variable: worked_here
    test: at least 6 months
    quote: you have worked here for at least 6 months
    section: Equipment allowance
  manager_approved_early_claim:
    text: Your manager has approved an early claim.
    question: Has your manager approved an early claim?
    quote: your manager has approved an early claim
    section: Equipment allowance
  received_before:
    text: You have received it before.
    question: Have you received it before?
    quote: you have received it before
    section: Equipment allowance
  days_home_1_or_fewer:
    text: 'Days at home: 1 or fewer.'
    question: 'Days at home: is it 1 or fewer?'
    variable: days_at_home
    test: 1 or fewer
    quote: 1 or fewer
    section: Broadband payment
  days_home_2_3:
    text: 'Days at home: 2 to 3.'
    question: 'Days at home: is it 2 to 3?'
    variable: days_at_home
    test: 2 to 3
    quote: 2 to 3
    section: Broadband payment
  days_home_4_or_more:
    text: 'Days at home: 4 or more.'
    question: 'Days at home: is it 4 or more?'
    variable: days_at_home
    test: 4 or more
    quote: 4 or more
    section: Broadband payment

decisions:
  claim_equipment_allowance:
    question: Can I claim the equipment allowance?
    is_burden: false
    answers:
    - text: 'yes'
      rule: permanent_employee and work_from_home_at_least_2_days_week and (worked_here_at_least_6_months or manager_approved_early_claim) and not received_before
      quote: 'You can claim the equipment allowance if all of the following apply:'
      section: Equipment allowance
  broadband_payment:
    question: How much is the broadband payment?
    answers:
    - text: £10
      rule: days_home_1_or_fewer
      quote: £10
      section: Broadband payment
    - text: £18
      rule: days_home_2_3
      quote: £18
      section: Broadband payment
    - text: £30
      rule: days_home_4_or_more
      quote: £30
      section: Broadband payment

examples:
- decision: claim_equipment_allowance
  facts: {work_from_home: '2', worked_here: '5', permanent_employee: true, manager_approved_early_claim: true, received_before: false}
  expect: 'yes'
- decision: claim_equipment_allowance
  facts: {work_from_home: '1', worked_here: '5', permanent_employee: true, manager_approved_early_claim: true, received_before: false}
  expect: 'no'
- decision: claim_equipment_allowance
  facts: {work_from_home: '2', worked_here: '5', permanent_employee: true, manager_approved_early_claim: false, received_before: false}
  expect: 'no'
- decision: claim_equipment_allowance
  facts: {work_from_home: '2', worked_here: '6', permanent_employee: true, manager_approved_early_claim: false, received_before: false}
  expect: 'yes'
- decision: claim_equipment_allowance
  facts: {work_from_home: '2', worked_here: '5', permanent_employee: false, manager_approved_early_claim: true, received_before: false}
  expect: 'no'
- decision: claim_equipment_allowance
  facts: {work_from_home: '2', worked_here: '5', permanent_employee: true, manager_approved_early_claim: true, received_before: true}
  expect: 'no'
- decision: broadband_payment
  facts: {days_at_home: '0'}
  expect: £10
- decision: broadband_payment
  facts: {days_at_home: '2'}
  expect: £18
- decision: broadband_payment
  facts: {days_at_home: '4'}
  expect: £30
- decision: broadband_payment
  facts: {days_at_home: '1'}
  expect: £10
- decision: broadband_payment
  facts: {days_at_home: '3'}
  expect: £18
