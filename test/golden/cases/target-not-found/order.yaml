name: Order tea
url: /order
limits: { step: 60s }
steps:
  - expect: { see: Your basket }
  - click: Place the order
    timeout: 2s
accept:
  - see: Order placed
