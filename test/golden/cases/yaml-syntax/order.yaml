name: Order tea
url: /order
steps:
  - fill: Name
     with: Ann
accept:
  - see: Order placed
