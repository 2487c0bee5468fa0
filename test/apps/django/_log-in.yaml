- fill: Username
  with: admin
- fill: Password
  with: ${secrets.ADMIN_PASSWORD}
- click: Log in
