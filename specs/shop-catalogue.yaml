# yaml-language-server: $schema=../schemas/task.schema.json
name: Collect the teas that are in stock
goal: Open the page of every tea that is in stock, and keep its names, price and origin.
tags: [shop]
url: /shop

steps:
  - select: Category
    with: Tea
  - check: In stock only
  - extract:
      listed: { from: "#found", pattern: '(\d+) product', as: number }
      links: { from: { css: .product a }, attr: href, all: true }
  - forEach: ${data.links}
    save: teas
    steps:
      - goto: ${item}
      - extract:
          name: { role: heading }
          chinese: .chinese
          price: { from: .price, as: number }
          origin: .origin
          stock: .stock

accept:
  - { field: teas, minCount: 3, unique: name, required: [name, chinese, price, origin] }
  - that: $count(teas) = listed
  - { field: "teas[*].price", min: 5, max: 50 }
  - { field: "teas[*].stock", matches: '^\d+ in stock$' }
  - that: teas[chinese = "龙井"].origin = "Hangzhou"
