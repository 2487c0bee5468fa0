url: /home
accept:
  - see: Welcome
