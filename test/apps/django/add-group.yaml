name: Add a group with every permission
url: /admin/
secrets: [ADMIN_PASSWORD]
steps:
  - use: _log-in.yaml
  - click: Groups
  - click: Add group
  - fill: Name
    with: Managers ${task.id}
  - click: Choose all permissions
  - click: Save
accept:
  - see: Managers ${task.id}
