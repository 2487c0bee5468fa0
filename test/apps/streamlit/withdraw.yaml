name: Withdraw a claim
url: /
steps:
  - fill: Description
    with: Mistake ${task.id}
  - click: Add claim
    expect: { see: "Mistake ${task.id}" }
  - fill: Claim to withdraw
    with: Mistake ${task.id}
  - click: Withdraw
  - reload
accept:
  - notSee: Mistake ${task.id}
