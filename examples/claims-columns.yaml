lists:
  trips:
    file: claims-trips.csv
    id: Employee ID
    no_rows: none
    columns:
      miles: Distance
      tolls: {blank: 0}
