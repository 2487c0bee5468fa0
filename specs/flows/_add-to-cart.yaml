# A sub-flow, brought in by `use` with the vars `product` and `cartSize`.
name: Add a product to the cart

steps:
  # The search is debounced. No wait is needed: each step lets the page finish what it started.
  - fill: Search
    with: ${vars.product}
    expect: { element: .product, count: 1 }
  - click:
      role: button
      name: Add to cart
      within:
        css: .product
        has: ${vars.product}
    expect:
      element: "#cart-size"
      equals: ${vars.cartSize}
