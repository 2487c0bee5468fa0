# It trusts the page's own message, so `taskrun audit --live` must find it.
name: Mark an invoice as paid
repeatable: true
steps:
  - use: _seed.yaml
  - select: Status
    with: Paid
  - click: Save
accept:
  - see: Element updated
finally:
  - use: _clean-up.yaml
