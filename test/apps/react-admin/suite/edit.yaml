name: Change an amount
repeatable: true
steps:
  - use: _seed.yaml
  - fill: Amount
    with: 55
  - click: Save
    response: PUT /api/invoices/*
    save: saved
  - request: GET /api/invoices/${data.invoice.body.id}
    save: stored
accept:
  - { field: saved.request.body.amount, equals: 55 }
  - { field: stored.body.amount, equals: 55 }
finally:
  - use: _clean-up.yaml
