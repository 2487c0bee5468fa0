url: http://desk.test/staff
session: { name: staff, login: _login.yaml, valid: { see: Orders } }
rows: items.csv
steps:
  - { fill: Item, with: "${row.item}" }
  - click: Order
  - wait: { element: "#reply", minLength: 1 }
extract: { reply: "#reply" }
accept: { that: reply = 'Ordered ' & $row.item }
