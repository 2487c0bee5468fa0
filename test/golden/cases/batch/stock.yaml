name: Check the stock
url: /${row.tea}
rows: teas.csv
limits: { step: 60s }
extract:
  stock: { from: "#stock", as: number }
accept:
  - { field: stock, min: 1 }
