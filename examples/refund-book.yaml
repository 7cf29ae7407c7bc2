# The rulebook of refund-policy.md. refund_agent.py puts its decision in front of a tool.
format: 3
sources:
  examples/refund-policy.md: 8b4b2b7c0cc7145b

variables:
  amount: {type: number, unit: £, question: "How much should be refunded?"}
  price_paid: {type: number, unit: £, question: "How much did you pay?"}
  delivered: {type: date, question: "When was the order delivered?"}

conditions:
  within_30_days:
    text: You ask within 30 days of delivery.
    when: today <= delivered + days(30)
    quote: you ask within 30 days of delivery
  within_12_months:
    text: You ask within 12 months of delivery.
    when: today <= delivered + months(12)
    quote: within 12 months of delivery
  unused:
    text: The item is unused.
    quote: the item is unused
  faulty:
    text: The item is faulty.
    quote: A faulty item can be refunded
  final_sale:
    text: The item was a final sale.
    quote: Final sale items cannot be refunded unless they are faulty
  within_price:
    text: The refund is no more than you paid.
    when: 0 < amount <= price_paid
    quote: We never refund more than you paid
  refunded_before:
    text: The order has been refunded before.
    quote: An order can be refunded only once

decisions:
  refund:
    question: Can I get this refund?
    answers:
    - text: yes
      rule: >-
        within_price and not refunded_before
        and ((within_30_days and unused and not final_sale) or (faulty and within_12_months))
      quote: You can get a refund

examples:
- decision: refund
  today: 2026-03-31
  facts: {amount: 80, price_paid: 80, delivered: 2026-03-01, unused: true, final_sale: false, refunded_before: false}
  expect: yes
- decision: refund
  today: 2026-04-01
  facts: {delivered: 2026-03-01, faulty: false}
  expect: no
- {decision: refund, facts: {amount: 80.01, price_paid: 80}, expect: no}

# The words that this book was reviewed against. Leave them to `onlyif check --accept`.
reviewed_against:
  examples/refund-policy.md:
    file: 2fc2abe1b75a9c6ac850e5000f3a053b2a85cd848a49d5425f6d6393b52b86a5
    text:
    - heading 1 Refund policy
    - heading 2 Who can get a refund
    - paragraph 0 You can get a refund if you ask within 30 days of delivery and the item is unused.
    - paragraph 0 A faulty item can be refunded within 12 months of delivery, whether or not it has been used.
    - heading 2 Limits
    - paragraph 0 We never refund more than you paid. An order can be refunded only once.
    - paragraph 0 Final sale items cannot be refunded unless they are faulty.
