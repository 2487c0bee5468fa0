name: Rename a node and deploy
url: /
steps:
  - click: "#sensor"
    double: true
  - fill: Name
    with: Sensor ${task.id}
  - click: Done
  - click: Deploy
accept:
  - see: Successfully deployed
