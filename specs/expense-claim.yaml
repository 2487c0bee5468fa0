# yaml-language-server: $schema=../schemas/task.schema.json
name: Claim a train fare
goal: Submit one travel claim, and find it exactly once in the table of claims.
tags: [expenses, smoke]
url: /expenses
vars:
  # The task's id is fresh each time, so a claim from an earlier run cannot pass for this one.
  description: Train to 苏州, ${task.id}

steps:
  - fill: Description
    with: ${vars.description}
  - select: Category
    with: Travel
  - fill: Date
    with: ${today-2d}
  - name: Enter an amount over the limit
    fill: Amount
    with: 8640
  - click: Submit claim
    expect: { see: needs a purchase order }
  - name: Correct the amount
    fill: Amount
    with: 86.40
  - click: Submit claim
    expect:
      - see: was submitted
      - notSee: needs a purchase order
  - reload

extract:
  claims: { from: { role: table, name: Your claims }, as: table }
  total: { from: "#total", as: number }

accept:
  - { field: claims, count: 2, unique: Claim, required: [Date, Description, Category, Amount] }
  - that: claims[Status = "Submitted"].Description = $vars.description
  - that: claims[Status = "Submitted"].Amount = "$86.40"
  - { field: total, equals: 131.40 }
