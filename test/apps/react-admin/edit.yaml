name: Change an invoice's customer
url: /#/invoices/1
steps:
  - fill: Customer
    with: Harbour Books ${task.id}
  - click: Save
  - goto: /#/invoices
accept:
  - see: Harbour Books ${task.id}
