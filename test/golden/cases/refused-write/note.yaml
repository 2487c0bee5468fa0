name: Save a note
url: /note
limits: { step: 60s }
steps:
  - fill: Note
    with: Pay the rent
  - click: Save
accept:
  - see: Saved
