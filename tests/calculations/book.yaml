# Every rule of policy.md.
format: 3

holidays: [2025-01-01, 2025-04-18, 2025-04-21, 2025-05-05, 2025-05-26, 2025-08-25, 2025-12-25, 2025-12-26,
           2026-01-01, 2026-04-03, 2026-04-06, 2026-05-04, 2026-05-25, 2026-08-31, 2026-12-25, 2026-12-28]

variables:
  start_date: {type: date, question: "When did you start?"}
  hours: {type: number, unit: hours a week, question: "What are your contracted hours?"}
  carried_over: {type: number, unit: days, assume: 0, question: "How many days did you carry over?"}
  days_taken: {type: number, unit: days, question: "How many days of holiday have you taken this year?"}
  salary: {type: number, unit: £ a year, question: "What is your annual salary?"}
  children: {type: number, whole: true, question: "How many children do you have?"}
  income: {type: number, unit: £ a year, question: "What is your household's income?"}
  items:
    type: list
    question: Which items were lost?
    fields:
      worth: {type: number, unit: £, question: "What was it worth?"}
  returned_on: {type: date, question: "When did you return home?"}
  told_on: {type: date, question: "When did you tell us about the claim?"}

conditions:
  baggage_lost: {text: Your baggage is lost., quote: your baggage is lost}
  told_in_time:
    text: You told us within 31 days of returning home.
    when: told_on <= claim_deadline
    quote: within 31 days of returning home

values:
  years_served:
    formula: years_between(start_date, today)
    unit: years
    ruling: Service is the complete years up to today.
    approved: true
  full_time_days:
    unit: days
    cases:
    - {when: years_served < 5, then: 25, quote: 25 days a year for staff with under 5 years' service}
    - {then: 30, quote: 30 days for 5 years or more}
  share_of_hours:
    formula: min(hours, 37.5) / 37.5
    quote: pro-rated by contracted hours over 37.5
    ruling: '"Over" means divided by. Longer hours earn no more than full time.'
    approved: true
  year_start:
    formula: date(today.year, 1, 1)
    ruling: The holiday year is the current calendar year.
    approved: true
  year_end:
    formula: date(today.year, 12, 31)
    quote: 31 December
  share_of_year:
    cases:
    - when: start_date <= year_start
      then: 1
      ruling: Someone who started by 1 January has the whole year.
      approved: true
    - then: max(0, days_between(start_date, year_end) + 1) / (days_between(year_start, year_end) + 1)
      quote: the calendar days from your start date to 31 December
      ruling: Both days count, and a leap year has 366.
      approved: true
  earned_days:
    formula: ceil(full_time_days * share_of_hours * share_of_year * 2) / 2
    unit: days
    quote: rounded up to the nearest half day
  added_days:
    formula: min(carried_over, 5)
    unit: days
    quote: You can add up to 5 days carried over
  untaken_days:
    formula: max(0, holiday - days_taken)
    unit: days
    ruling: Leaving does not shorten the year's holiday, and days taken beyond it are not paid back.

  reduction:
    formula: floor(max(0, income - 40000) / 100)
    unit: £ a month
    quote: reduced by £1 for every £100 of household income over £40,000 a year
    ruling: Only a complete £100 counts, and the reduction is made once from the household's monthly total.
    approved: true

  item_cover:
    of: [item]
    formula: min(item.worth, 300)
    unit: £
    quote: The most we will pay for any one item is £300
  after_excess:
    formula: max(0, sum(item_cover(item) for item in items) - 75)
    unit: £
    quote: We do not pay the first £75 of each claim
    ruling: The £75 comes off after the limit for each item, and before the limit for the claim.
    approved: true

decisions:
  holiday:
    question: How much holiday do I have this year?
    answers:
    - {text: your holiday, formula: earned_days + added_days, unit: days, quote: Full-time holiday is 25 days a year}
  leaving_pay:
    question: How much am I paid for untaken holiday when I leave?
    answers:
    - text: the pay for untaken holiday
      formula: untaken_days * salary / 260
      unit: £
      quote: Untaken holiday is paid on leaving at 1/260 of annual salary a day
  childcare_subsidy:
    question: How much is the childcare subsidy?
    answers:
    - text: the subsidy
      formula: max(0, 200 * children - reduction)
      unit: £ a month
      quote: The subsidy is £200 a month for each child
  baggage_payment:
    question: How much will you pay for my baggage?
    answers:
    - text: the payment
      rule: baggage_lost
      formula: min(after_excess, 1500)
      unit: £
      quote: We will pay up to £1,500
  claim_deadline:
    question: By when must I tell you about a claim?
    answers:
    - text: the last day to tell us
      formula: returned_on + days(31)
      quote: You must tell us about a claim within 31 days of returning home
  claim_in_time:
    question: Did I tell you in time?
    answers:
    - {text: 'yes', rule: told_in_time, quote: You must tell us about a claim}
  reply_deadline:
    question: By when will you reply?
    answers:
    - text: the last day for our reply
      formula: told_on + working_days(10)
      quote: We reply within 10 working days
      ruling: They start on the day after we are told, and leave out the bank holidays of England.
      approved: true
