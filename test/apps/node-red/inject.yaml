name: Send a reading by hand
url: /
steps:
  - click: "#sensor .red-ui-flow-node-button-button"
accept:
  - see: Successfully injected
