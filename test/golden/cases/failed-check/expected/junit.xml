<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="taskrun" tests="1" failures="1" errors="0" time="{time}">
<testsuite name="basket.yaml" file="basket.yaml" tests="1" failures="1" errors="0" skipped="0" time="{time}" timestamp="{timestamp}">
<testcase name="Check the basket" classname="basket" time="{time}"><failure type="CHECK_FAILED" message="field total: expected 12.5, found 14">Not met: field total
  expected: 12.5
  actual:   14
  at basket.yaml:9:5
  9 |   - { field: total, equals: 12.5 }
    |     ^

Not met: field items
  expected: at least 3 items
  actual:   2 items
  at basket.yaml:10:5
  10 |   - { field: items, minCount: 3 }
     |     ^</failure><system-out>✓ goto /basket ({time})
✓ extract total, items ({time})
✗ accept ({time})
  ✓ see Your basket
  ✗ field total
  ✗ field items
[[ATTACHMENT|reports/runs/{run}/shots/8f1d80796bda766f-1.jpg]]
</system-out></testcase>
</testsuite>
</testsuites>
