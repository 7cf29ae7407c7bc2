"""A policy of several sections, and a book for it as its owner would keep it."""

from pathlib import Path

POLICY = """# Tool library

Welcome to the tool library.

## Borrowing

Members can borrow a drill if they are 18 or over.

## Late returns

The charge is £2 for each day that a tool is late, up to £30.

## Lockers

You can rent a locker if you volunteer.
"""
BOOK = """# Signed off by the committee.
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
"""
FACTS = {
    "borrow": {"member": True, "age": 30},
    "charge": {"days_late": 3},
    "locker": {"volunteer": True},
}


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def read(name):
    return Path(name).read_text(encoding="utf-8")


def edit(name, old, new):
    assert old in read(name)
    write(name, read(name).replace(old, new, 1))


def reviewed(cli, policy=POLICY, book=BOOK):
    """Writes policy.md, and book.yaml with a record of it, in the current folder."""
    write("policy.md", policy)
    write("book.yaml", book)
    done = cli("check", "policy.md", "--rule", "book.yaml", "--accept")
    assert done.exit_code == 0, done.output
