id: Employee ID
columns:
  service:
    column: Hire Date
    dates: day first
  permanent_employee:
    column: Contract
    codes:
      Permanent: yes
      Agency: no
      Fixed term: no
