name: Add a claim with its receipt
url: /
steps:
  - fill: Description
    with: Taxi ${task.id}
  - upload: Receipt
    with: receipt.txt
  - click: Add claim
accept:
  - see: Claim added
