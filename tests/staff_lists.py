"""A small HR policy, its book, and a list as an HR system exports it."""

import csv
from datetime import datetime
from pathlib import Path

import openpyxl

POLICY = """\
# Leave

Under 3 years of service you earn 4 hours. From 3 years you earn 6 hours. Part-time staff earn in proportion.

A veteran with a rating of 30% or more gets extra leave. Hours above 240 are forfeited.

Your step rises 2 years after your service date. A parcel over 50 lb is heavy. We pay 45p a mile.
"""
BOOK = """\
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
"""
HEADER = ["Employee ID", "Name", "Service Date", "VETERAN?", "Disability %", "AL Balance (hrs)", "F.T.E."]
STAFF = [
    ["00101", "Employee A", datetime(2024, 3, 4), "N", None, 182, 1],
    ["00102", "Employee B", datetime(2011, 12, 29), "Y", 40, 260.5, 0.6],
    ["00103", "Employee C", None, "Y", "N/A", "-", 1],
]
EXPECTED = {
    "accrual": [4, 3.6, "it depends"],
    "extra_leave": ["no", "yes", "it depends"],
    "forfeited": [0, 20.5, "it depends"],
    "step": [datetime(2026, 3, 4), datetime(2013, 12, 29), "it depends"],
}


def workbook(name="in.xlsx", change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(book.worksheets[0])
    book.save(name)
    return name


def table(rows, name="in.csv", dates="%Y-%m-%d", encoding="utf-8", **dialect):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        for row in rows:
            csv.writer(file, **dialect).writerow(
                e.strftime(dates) if isinstance(e, datetime) else e for e in row
            )
    return name


def columns_of(name):
    if name.endswith(".xlsx"):
        header, *rows = openpyxl.load_workbook(name).worksheets[0].iter_rows(values_only=True)
    else:
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
    return {heading: [row[place] for row in rows] for place, heading in enumerate(header)}


class Office:
    """A folder that holds the policy and its book."""

    def __init__(self, cli, folder, monkeypatch):
        monkeypatch.chdir(folder)
        Path("leave.md").write_text(POLICY, encoding="utf-8")
        Path("book.yaml").write_text(BOOK, encoding="utf-8")
        self._cli = cli

    def run(self, source, *options, out="out.xlsx", columns=None, today="2026-01-01"):
        if columns is not None:
            Path("map.yaml").write_text(columns, encoding="utf-8")
            options += ("--columns", "map.yaml")
        options += ("--today", today) if today else ()
        done = self._cli("batch", source, "-o", out, "-d", "leave.md", "--rule", "book.yaml", *options)
        self.said = done.stderr
        return done

    def decide(self, source, decision, **options):
        assert self.run(source, "-q", decision, **options).exit_code == 0, self.said
        return columns_of("out.xlsx")[decision]
