name: Create an invoice
url: /#/invoices
steps:
  - click: Create
  - fill: Customer
    with: Hill Farm ${task.id}
  - select: Status
    with: Sent
  - fill: Amount
    with: 12
  - fill: Due
    with: 2027-03-04
  - click: Save
accept:
  - see: Element created
