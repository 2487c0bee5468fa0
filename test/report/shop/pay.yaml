name: Pay for a lamp
url: shop.html
steps:
  - click: ["#old-pay", Pay]
  - expect: { element: { css: p }, equals: Thank you }
    timeout: 500ms
  - fill: Item
    with: Receipt
accept:
  - see: Thank you
