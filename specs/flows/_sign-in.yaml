# yaml-language-server: $schema=../../schemas/task.schema.json
url: /sign-in
steps:
  - fill: User
    with: ${vars.user}
  - fill: Password
    with: ${vars.password}
  - click: Continue
  - fill: One-time code
    totp: ${vars.seed}
  - click: { role: button, name: Sign in }
    expect: { see: Signed in as }
