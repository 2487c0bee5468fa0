name: Delete an invoice from the list
url: /#/invoices/create
steps:
  - fill: Customer
    with: Duplicate ${task.id}
  - click: Save
  - goto: /#/invoices
  - check: { role: checkbox, within: { role: row, has: "Duplicate ${task.id}" } }
  - click: Delete
  - goto: /#/invoices
accept:
  - see: Customer
  - notSee: Duplicate ${task.id}
