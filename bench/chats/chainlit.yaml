url: ${row.site}
rows: questions.csv
limits: { step: 2m }
steps:
  - { fill: "#chat-input", with: "${row.question}" }
  - click: "#chat-submit"
  - wait: { complete: &answer .ai-message .message-content }
extract:
  answer: { from: *answer, as: markdown }
accept:
  - { field: answer, minLength: 100 }
