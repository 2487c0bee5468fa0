name: Delete an invoice
url: /#/invoices/create
steps:
  - fill: Customer
    with: Mistake ${task.id}
  - click: Save
    expect: { see: Element created }
  - click: Delete
accept:
  - see: Element deleted
