name: Delete an invoice
repeatable: true
steps:
  - use: _seed.yaml
  - click: Delete
    response: DELETE /api/invoices/*
  - request: GET /api/invoices/${data.invoice.body.id}
    status: 404
finally:
  - use: _clean-up.yaml
