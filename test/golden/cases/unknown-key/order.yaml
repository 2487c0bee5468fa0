name: Order tea
url: /order
steps:
  - clik: Place order
acept:
  - see: Order placed
