# yaml-language-server: $schema=../schemas/task.schema.json
name: Order tea and a teapot
goal: Order two packs of Dragon Well and a clay teapot by express delivery, for the right total.
tags: [shop, smoke]
url: /shop
vars:
  customer: Lin Mei 林梅
  address: 8 West Lake Road, Hangzhou

steps:
  - use: flows/_add-to-cart.yaml
    vars: { product: Dragon Well, cartSize: 1 }
  - name: Add a second pack
    click: Add to cart
    expect: { element: "#cart-size", equals: 2 }
  - use: flows/_add-to-cart.yaml
    vars: { product: Clay teapot, cartSize: 3 }
  - click: Cart
    expect: { url: /shop/cart }
  - fill: Full name
    with: ${vars.customer}
  - fill: Address
    with: ${vars.address}
  - check: Express delivery ($9.00)
  - click: Place order
    expect: { see: Thank you for your order }
  - name: Make sure that the server kept the order
    reload: true

extract:
  order: .number
  recipient: .recipient
  items:
    each: { css: tbody tr }
    fields:
      name: .name
      quantity: { from: .quantity, as: number }
      amount: { from: .amount, as: number }
  delivery: { from: .delivery, as: number }
  total: { from: "#total", as: number }

accept:
  - { field: order, matches: '^LN-\d{4}$' }
  - field: recipient
    equals: ${vars.customer}, ${vars.address}
  - { field: items, count: 2, unique: name, required: [name, quantity, amount] }
  - that: items[name = "Dragon Well green tea"].quantity = 2
  - that: total = $sum(items.amount) + delivery
  - { field: total, equals: 135 }
