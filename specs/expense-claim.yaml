# yaml-language-server: $schema=../schemas/task.schema.json
name: Claim a train fare
goal: A clerk claims a fare, a manager approves it, and the receipt shows what was claimed.
tags: [expenses, smoke]
url: /expenses
vars:
  # The task's id is fresh each time, so a claim from an earlier run cannot pass for this one.
  description: Train to 苏州, ${task.id}
  day: ${today-2d}

# These accounts exist only on the demo site. For real ones, write ${secrets.NAME}.
sessions:
  clerk:
    login: flows/_sign-in.yaml
    vars: { user: clerk, password: oolong-2-go, seed: NRQW45DFOJXC2Y3MMVZGW }
    valid: { see: Signed in as Clerk }
  manager:
    login: flows/_sign-in.yaml
    vars: { user: manager, password: jasmine-4-two, seed: NRQW45DFOJXC23LBNZQWOZLS }
    valid: { see: Signed in as Manager }
session: clerk

steps:
  - fill: Description
    with: ${vars.description}
  - select: Category
    with: Travel
  - fill: Date
    with: ${vars.day}
  - upload: Proof of payment
    with: files/ticket.txt
  - name: Enter an amount over the limit
    fill: Amount
    with: 8640
  - click: Submit claim
    status: 422
    expect: { see: needs a purchase order }
  - name: Correct the amount
    fill: Amount
    with: 86.40
  - click: Submit claim
    expect: { see: was submitted }

  - session: manager
  - click: { role: button, name: Approve, within: &claim { role: row, has: "${task.id}" } }
    expect: { see: was approved }

  - session: clerk
  - reload
  - download: { role: link, name: Receipt, within: *claim }
    save: receipt

accept:
  - { element: *claim, count: 1 }
  - { field: receipt.rows, count: 1, required: Claim }
  - that: receipt.rows[0].Description = $vars.description and receipt.rows[0].Date = $vars.day
  - { field: "receipt.rows[0].Amount", equals: 86.40 }
  - { field: "receipt.rows[0].Attachment", equals: ticket.txt }
  - { field: "receipt.rows[0].Approver", equals: Manager }

finally:
  - session: clerk
  - goto: /expenses
  - if: { see: "${task.id}" }
    click: { role: button, name: Delete, within: *claim }
    dialog: accept
    expect: { notSee: "${task.id}" }
