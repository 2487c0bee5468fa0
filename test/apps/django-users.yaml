name: Add a user in the Django admin
goal: Log in, add a user, and find that user and a colleague by searching.
url: /admin/
secrets: [ADMIN_PASSWORD, NEW_PASSWORD]
vars:
  user: mei.lin
  colleague: mei.chen
limits: { step: 8s }

steps:
  - fill: Username
    with: admin
  - fill: Password
    with: ${secrets.ADMIN_PASSWORD}
  - click: Log in
    expect: { see: Site administration }
  - click: Users
  - click: Add user
  - fill: Username
    with: ${vars.user}
  - fill: Password
    with: ${secrets.NEW_PASSWORD}
  - fill: Password confirmation
    with: ${secrets.NEW_PASSWORD}
  - click: Save
    expect: { see: was added successfully }
  - fill: First name
    with: 梅
  - fill: Email address
    with: ${vars.user}@example.com
  - check: Staff status
  - click: Save
    expect: { url: /admin/auth/user/ }
  - fill: "#searchbar"
    with: mei
  - click: { role: button, name: Search }
    expect: { url: q=mei }

extract:
  users: { from: "#result_list", as: table }

accept:
  - { field: users, minCount: 2, unique: Username, required: [Username, Email address] }
  - { field: "users[*].Username", contains: mei }
  - that: users[Username = $vars.user].`First name` = "梅"
  - that: $vars.colleague in users.Username
