name: Open the shop
url: /home
limits: { step: 60s }
accept:
  - see: Welcome
