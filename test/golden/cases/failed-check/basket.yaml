name: Check the basket
url: /basket
limits: { step: 60s }
extract:
  total: { from: "#total", as: number }
  items: { from: { css: li }, all: true }
accept:
  - see: Your basket
  - { field: total, equals: 12.5 }
  - { field: items, minCount: 3 }
