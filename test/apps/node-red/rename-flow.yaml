name: Rename a flow and deploy
url: /
steps:
  - click: "#red-ui-tab-main"
    double: true
  - fill: Name
    with: Greenhouse ${task.id}
  - click: Done
  - click: Deploy
  - reload
accept:
  - see: Greenhouse ${task.id}
