name: Add a member of staff
url: /admin/
secrets: [ADMIN_PASSWORD, NEW_PASSWORD]
steps:
  - use: _log-in.yaml
  - click: Users
  - click: Add user
  - fill: Username
    with: user-${task.id}
  - fill: Password
    with: ${secrets.NEW_PASSWORD}
  - fill: Password confirmation
    with: ${secrets.NEW_PASSWORD}
  - click: Save
  - fill: Email address
    with: ${task.id}@example.com
  - check: Staff status
  - click: Save
accept:
  - see: was changed successfully
