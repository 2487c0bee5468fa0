name: A failed save is shown
repeatable: true
mocks:
  - mock: POST /api/invoices
    status: 500
    json: { message: The disk is full }
url: /#/invoices/create
steps:
  - fill: Customer
    with: Nobody ${task.id}
  - click: Save
    status: 500
accept:
  - see: The disk is full
