url: /order
steps:
  - fill: Name
    with: ${vars.name}
accept:
  - see: Order placed
