name: Send the form
url: /form
limits: { step: 60s }
steps:
  - click: [Submit, "#send"]
accept:
  - see: Thank you
