- request: POST /api/invoices
  json: { customer: "Hill Farm ${task.id}", status: Draft, amount: 40 }
  save: invoice
- goto: /#/invoices/${data.invoice.body.id}
