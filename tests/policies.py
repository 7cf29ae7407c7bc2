"""Small policies that many tests ask about."""

GRANT = """# Roof grant

You can get the grant if all of these apply:

- one of these applies:
  - you receive Pension Credit
  - you have a child under 5
- you own your home
- you have lived there for at least 2 years

You cannot get the grant if you have had it before.
"""
CAN_I = "Can I get the grant?"

FEES = """# Fees

| Age | Fee |
|---|---|
| under 16 | £2 |
| 16 to 64 | £9 |
| 65 or over | £4 |
"""
