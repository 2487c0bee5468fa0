- request: GET /api/invoices?filter={"q":"${task.id}"}
  save: left
- forEach: ${data.left.body}
  if: { that: $count(left.body) > 0 }
  steps:
    - request: DELETE /api/invoices/${item.id}
