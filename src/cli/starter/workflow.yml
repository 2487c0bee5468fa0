# Needs taskrun in package.json. If it was installed from a packed file, commit that file too.
name: taskrun
on: [push, pull_request]
permissions:
  contents: read

jobs:
  tasks:
    # This image has Chrome, which taskrun finds by itself.
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - run: npm ci
      - run: node_modules/.bin/taskrun specs --frozen
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: taskrun-report
          path: reports/runs
