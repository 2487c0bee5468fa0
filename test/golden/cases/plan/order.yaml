name: Order tea
url: /order
steps:
  - fill: Name
    with: Ann
  - select: Tea
    with: Sencha
  - check: Gift wrap
  - click: Place order
    expect: { see: Order placed }
extract:
  total: { from: "#total", as: number }
  items: { from: { css: li }, all: true }
accept:
  - url: /placed
  - { field: total, equals: 12.5 }
  - { field: items, count: 2 }
