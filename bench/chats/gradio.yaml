url: ${row.site}
rows: questions.csv
limits: { step: 2m }
steps:
  - { fill: { role: textbox }, with: "${row.question}" }
  - press: Enter
  - wait: { complete: &answer { testId: bot } }
extract:
  answer: { from: *answer, as: markdown }
accept:
  - { field: answer, minLength: 100 }
