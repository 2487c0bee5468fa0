# yaml-language-server: $schema=../../schemas/task.schema.json
# Only the look-alike has this button. On the real site a person logs in: see docs/batch.md.
url: ${vars.chat}
steps:
  - expect: { element: "#look-alike-login" }
  - click: "#look-alike-login"
    expect: { element: { css: textarea } }
