name: Create an invoice
repeatable: true
url: /#/invoices/create
steps:
  - fill: Customer
    with: Mill Bakery ${task.id}
  - click: Save
    response: POST /api/invoices
    save: created
  - request: GET /api/invoices/${data.created.body.id}
    save: stored
accept:
  - { field: created.status, equals: 201 }
  - { field: stored.body.customer, equals: "Mill Bakery ${task.id}" }
finally:
  - use: _clean-up.yaml
