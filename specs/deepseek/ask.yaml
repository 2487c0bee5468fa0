# yaml-language-server: $schema=../../schemas/task.schema.json
# This has met only the look-alike on the demo site. Read docs/batch.md before you point it elsewhere.
name: Ask the chat
goal: Ask each question with web search on, and keep the whole answer with all its sources.
tags: [chat]
vars:
  chat: /a/chat
url: ${vars.chat}
session:
  name: deepseek
  login: _login.yaml
  valid: { element: { css: textarea } }

rows: questions.csv
concurrency: 1
rate: 2/m
repeatable: true
retries: { max: 2, delay: 1m }
limits: { task: 10m }

failIf:
  - see: 服务器繁忙，请稍后再试
  - see: The server is busy. Please try again later

steps:
  # The site remembers its toggles, so a plain click might turn search off.
  - check:
      - { css: .ds-toggle-button, matches: 搜索|Search }
      - { css: .ds-toggle-button, nth: 1 }
    state: .ds-toggle-button--selected
  - fill:
      - "[placeholder*=DeepSeek]"
      - { css: textarea }
    with: ${row.question}
  - press: Enter
    expect: { url: chat/s/ }
  - wait:
      complete: &answer
        - .ds-assistant-message-main-content
        - .ds-message > .ds-markdown
    timeout: 5m
  # This pill follows every answer that searched. 本回答由 AI 生成 follows only about half of them,
  # and the footer 内容由 AI 生成 is there before any.
  - expect: { element: { css: "body *", matches: '^\d+ ?(个网页|web pages)$' } }
  - extract:
      answer: { from: *answer, as: markdown }
      pagesRead:
        from: &read
          css: .ds-message *
          matches: '^(已阅读|搜索到|Read|Found) ?\d+ ?(个网页|web pages)'
        pattern: (\d+)
        as: number
      address: { page: url }
  - click: *read
    expect: { element: .search-view-card__title }
  - extract:
      sources:
        each:
          - { css: "a:has(.search-view-card__title)" }
          - { css: "a:has([class*=card__title])" }
        next: scroll
        fields:
          title: [.search-view-card__title, "[class*=card__title]"]
          url: { attr: href }
          snippet: { from: [.search-view-card__snippet, "[class*=card__snippet]"], optional: true }

accept:
  - { field: answer, minLength: 500 }
  # A whole answer ends in a full stop or an emoji, with only closing marks and citations after that.
  # A table or a code block will not do: one that was cut looks like a whole one.
  - field: answer
    matches: '(?<!\n\d+\\?)[。！？.!?…\p{Extended_Pictographic}]\uFE0F?[*_”"’」）)]*( ?\[\d+\]\([^\s\[]+\))*$'
  - { field: sources, minCount: 3, required: [title, url], unique: url }
  - that: $count(sources) >= 0.6 * pagesRead
  - that: $count(sources[snippet]) > 0
  - citations: { text: answer, sources: sources, min: 3 }
