screenshots: "off"
workers: 1
secrets: [DESK]
browser: { proxy: "${secrets.DESK}" }
