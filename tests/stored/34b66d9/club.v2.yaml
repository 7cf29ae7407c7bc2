format: 2
variables:
  age: {type: number, unit: years old, question: 'How old are you?'}
  income: {type: number, unit: £ a year}
  plan: {type: choice, options: [gold, silver]}
  miles: {type: number, unit: miles, question: 'How many miles did you drive?'}
conditions:
  junior: {text: You are under 18., variable: age, test: under 18, quote: you are under 18}
  adult: {text: You are 18 to 64., variable: age, test: 18 to 64, quote: you are 18 to 64}
  senior: {text: You are 65 or over., variable: age, test: 65 or over, quote: you are 65 or over}
  low_income:
    text: Your income is under £20,000 a year.
    variable: income
    test: under £20,000
    quote: your income is under £20,000 a year
  on_gold: {text: You are on the gold plan., variable: plan, test: gold, quote: you are on the gold plan}
decisions:
  fee:
    question: How much is the fee?
    is_burden: true
    answers:
    - {text: £48, rule: junior, quote: £48}
    - {text: £260, rule: adult, quote: £260}
    - {text: £170, rule: senior, quote: £170}
  bursary:
    question: Can I get a bursary?
    answers:
    - {text: yes, rule: low_income and on_gold, quote: You can get a bursary}
  mileage:
    question: How much am I paid for driving?
    is_burden: false
    answers:
    - {text: 45p per mile, formula: 'min(miles * 0.45, 50)', unit: £, quote: 45p per mile}
examples:
- {decision: fee, facts: {age: 64}, expect: £260}
