name: Add a note
goal: Add one note, and find it exactly once in the list.
# The page beside this file. Put the address of your own site here.
url: first-task.html
vars:
  note: Water the plants # Try another with --var note="Buy tea"

# Controls are named as a person sees them.
steps:
  - fill: New note
    with: ${vars.note}
  - click: Add

# What to read from the page at the end…
extract:
  notes: { from: "#notes li", all: true }

# …and what must hold for the task to pass.
accept:
  - { field: notes, count: 1 }
  - field: notes
    contains: ${vars.note}
