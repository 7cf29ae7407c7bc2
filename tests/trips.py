"""A small policy with a format 3 book that has every type of variable."""

TRIPS = """# Staff rules

## Leave

Staff get 25 days of leave, rising to 28 days after five years. Managers get 30 days.
Days carried over are added.

## Mileage

Permanent employees may claim 45p a mile, or 20p by bicycle.

## Parking

You can use the car park if you hold a permit. Bags over 50 lbs / 23 kgs need a porter.

## Pets

You can bring a dog if it is house-trained.
"""
TRIPS_BOOK = """format: 3
variables:
  start_date: {type: date, question: "When did you start?"}
  grade: {type: choice, options: [staff, manager], question: "What is your grade?"}
  carried_over: {type: number, unit: days, assume: 0, question: "How many days did you carry over?"}
  has_permit: {type: boolean, question: "Do you hold a permit?"}
  weight: {type: number, unit: lbs, question: "What does the bag weigh?"}
  trips:
    type: list
    question: Which trips did you make?
    fields:
      miles: {type: number, unit: miles, question: "How far was it?"}
      by_bike: {type: boolean, question: "Did you cycle?"}
conditions:
  permanent: {text: You are a permanent employee., quote: Permanent employees}
values:
  leave_days:
    unit: days
    cases:
    - {when: 'grade == "manager"', then: 30, quote: Managers get 30 days}
    - {when: 'years_between(start_date, today) >= 5', then: 28, quote: 28 days after five years}
    - {then: 25, quote: 25 days of leave}
decisions:
  leave:
    question: How much leave do I get?
    answers:
    - {text: your leave, formula: leave_days + carried_over, unit: days, quote: Days carried over are added}
  mileage:
    question: How much mileage can I claim?
    answers:
    - text: the mileage due
      rule: permanent
      formula: sum(t.miles * (0.20 if t.by_bike else 0.45) for t in trips)
      unit: £
      quote: may claim 45p a mile
  parking:
    question: Can I use the car park?
    answers: [{text: 'yes', rule: has_permit, quote: You can use the car park}]
  porter:
    question: Do I need a porter?
    answers: [{text: 'yes', rule: weight > 50, quote: need a porter}]
"""


def trips_book(folder, text=TRIPS_BOOK):
    (folder / "trips.yaml").write_text(text, encoding="utf-8")
    return folder / "trips.yaml"
