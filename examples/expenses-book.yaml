# The rulebook of expenses-policy.md: a list, a table, a rate that changes on a date, and a deadline.
format: 3
sources:
  examples/expenses-policy.md: 68897f04de1aac54

options:
  cities: [London, Edinburgh, Manchester, elsewhere]

variables:
  office: {type: choice, options: cities, question: "Where is your office?"}
  trips:
    type: list
    question: Which trips are you claiming for?
    fields:
      start: {type: date, question: "When did the trip start?"}
      miles: {type: number, unit: miles, question: "How many miles did you drive?"}
      tolls: {type: number, unit: £, assume: 0, question: "How much did you pay in tolls?"}
      nights: {type: number, whole: true, question: "How many nights were you away?"}
      city: {type: choice, options: cities, question: "Where did you stay?"}

conditions:
  approved:
    text: Your manager approved the trips in advance.
    quote: your manager approved them in advance

values:
  mileage:
    of: [trip]
    unit: £
    as_of: trip.start
    cases:
    - from: 2026-04-01
      then: trip.miles * 0.50
      quote: For trips that start on or after 1 April 2026, we pay 50p a mile
    - until: 2026-03-31
      then: trip.miles * 0.45
      quote: For earlier trips, we pay 45p a mile
  nightly_rate:
    of: [city]
    unit: £
    table:
      by: city
      rows:
      - {cells: [London, 140], quote: £140}
      - {cells: [[Edinburgh, Manchester], 110], quote: £110}
      - {cells: [elsewhere, 90], quote: £90}
  overnight_allowance:
    of: [trip]
    unit: £
    cases:
    - {when: trip.nights == 0, then: 0, quote: for each night away}
    - when: trip.city != "elsewhere" and trip.city == office
      then: 0
      quote: There is no allowance for a night in the city where your office is
    - {then: trip.nights * nightly_rate(trip.city), quote: We pay a fixed allowance for each night away}
  trip_total:
    of: [trip]
    unit: £
    formula: mileage(trip) + overnight_allowance(trip) + trip.tolls
    quote: mileage, tolls and an overnight allowance
  first_trip:
    formula: min(trip.start for trip in trips)
    ruling: A claim for several trips is due when the earliest of them is.
    approved: true

decisions:
  claim_total:
    question: How much can I claim?
    is_burden: false
    answers:
    - text: the total of your claim
      rule: approved
      formula: sum(trip_total(trip) for trip in trips)
      unit: £
      quote: You can claim mileage, tolls and an overnight allowance for business trips
  claim_deadline:
    question: By when must I send in my claim?
    answers:
    - text: the last day to claim
      rule: len(trips) > 0
      formula: first_trip + days(60)
      quote: You must send in your claim within 60 days of the start of the trip

examples:
- {decision: claim_total, facts: {approved: true, trips: [{start: 2026-03-31, miles: 100, nights: 0}]}, expect: 45}
- {decision: claim_total, facts: {approved: true, trips: [{start: 2026-04-01, miles: 100, nights: 0}]}, expect: 50}
- decision: claim_total
  facts:
    approved: true
    office: Manchester
    trips:
    - {start: 2026-05-11, miles: 30, tolls: 5, nights: 2, city: London}
    - {start: 2026-05-20, miles: 0, nights: 1, city: Manchester}
  expect: 300
- {decision: claim_total, facts: {approved: false}, expect: none}
- {decision: claim_deadline, facts: {trips: [{start: 2026-05-20}, {start: 2026-05-11}]}, expect: 2026-07-10}

# The words that this book was reviewed against. Leave them to `onlyif check --accept`.
reviewed_against:
  examples/expenses-policy.md:
    file: 6e28aae720421410a556799385770d64c858105238465e1f24a871a0a8dcd567
    text:
    - heading 1 Travel expenses policy
    - heading 2 Who can claim
    - paragraph 0 You can claim mileage, tolls and an overnight allowance for business trips if your manager approved them in advance.
    - heading 2 Mileage
    - paragraph 0 For trips that start on or after 1 April 2026, we pay 50p a mile. For earlier trips, we pay 45p a mile.
    - heading 2 Overnight allowance
    - paragraph 0 We pay a fixed allowance for each night away.
    - row 0 City | Allowance a night
    - row 0 London | £140
    - row 0 Edinburgh or Manchester | £110
    - row 0 Elsewhere | £90
    - paragraph 0 There is no allowance for a night in the city where your office is.
    - heading 2 Deadline
    - paragraph 0 You must send in your claim within 60 days of the start of the trip.
