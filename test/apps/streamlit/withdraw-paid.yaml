# The app keeps a paid claim, so this must fail. After the reload, the list comes over the socket.
name: Withdraw a claim that has been paid
url: /
steps:
  - fill: Claim to withdraw
    with: Team lunch
  - click: Withdraw
  - reload
accept:
  - notSee: Team lunch
