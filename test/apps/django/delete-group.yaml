name: Delete a group from the list
url: /admin/auth/group/add/
secrets: [ADMIN_PASSWORD]
steps:
  - use: _log-in.yaml
  - fill: Name
    with: Interns ${task.id}
  - click: Save
  - check: { role: checkbox, within: { role: row, has: "Interns ${task.id}" } }
  - select: Action
    with: Delete selected groups
  - click: Go
  - click: Yes, I'm sure
accept:
  - notSee: Interns ${task.id}
