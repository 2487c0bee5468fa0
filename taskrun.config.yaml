# The specs in specs/ run against the bundled demo site, which taskrun starts and stops.
baseUrl: http://127.0.0.1:7357
server:
  command: node dist/demo/main.js 7357
  url: http://127.0.0.1:7357
