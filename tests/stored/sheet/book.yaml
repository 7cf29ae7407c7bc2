format: 3
variables:
  service_date: {type: date}
  veteran: {type: boolean}
  disability: {type: number, unit: "%"}
  al_balance: {type: number, unit: hours}
  fte: {type: number, assume: 1}
  weight: {type: number, unit: lb}
  trips:
    type: list
    fields: {miles: {type: number, unit: miles}, tolls: {type: number, unit: £, assume: 0}}
values:
  rate:
    cases:
    - {when: "years_between(service_date, today) >= 3", then: 6, quote: From 3 years you earn 6 hours}
    - {then: 4, quote: Under 3 years of service you earn 4 hours}
decisions:
  accrual:
    question: How much leave do I earn?
    answers: [{text: leave, formula: rate * fte, unit: hours, quote: Part-time staff earn in proportion}]
  extra_leave:
    question: Do I get extra leave?
    answers: [{text: "yes", rule: veteran and disability >= 30, quote: gets extra leave}]
  forfeited:
    question: How much do I forfeit?
    answers: [{text: lost, formula: "max(al_balance - 240, 0)", unit: hours, quote: are forfeited}]
  step:
    question: When does my step rise?
    answers: [{text: the day, formula: service_date + years(2), quote: Your step rises}]
  heavy:
    question: Is it heavy?
    answers: [{text: "yes", rule: weight > 50, quote: is heavy}]
  mileage:
    question: How much mileage?
    answers:
    - {text: due, formula: sum(t.miles * 0.45 + t.tolls for t in trips), unit: £, quote: We pay 45p a mile}
