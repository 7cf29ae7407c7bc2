format: 1
sheet: People
id: Who
decimal_mark: ","
columns:
  service_date: {column: Began, dates: month first}
  fte: {column: Share, unit: fraction, blank: 1, codes: {Half: 0.5}}
  veteran:
    column:
lists:
  trips: {sheet: Journeys, id: Traveller, no_rows: none, columns: {miles: Far, tolls: {blank: 0}}}
