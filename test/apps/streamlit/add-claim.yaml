name: Add a claim and find it again
url: /
steps:
  - fill: Description
    with: Train ${task.id}
  - select: Category
    with: Travel
  - fill: Amount
    with: 42
  - click: Add claim
  - reload
  - fill: Filter
    with: ${task.id}
  - press: Enter
accept:
  - see: Train ${task.id}
  - notSee: Team lunch
