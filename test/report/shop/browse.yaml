name: 浏览商品
tags: [smoke]
url: shop.html
vars:
  wanted: [Lamp, 茶壶]
steps:
  - forEach: ${vars.wanted}
    steps:
      - fill: Item
        with: ${item}
extract:
  products:
    each: { css: li }
    fields:
      name: { css: b }
      price: { from: { css: i }, as: number }
accept:
  - { field: products, count: 2 }
