<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="taskrun" tests="1" failures="0" errors="0" time="{time}">
<testsuite name="order.yaml" file="order.yaml" tests="1" failures="0" errors="0" skipped="0" time="{time}" timestamp="{timestamp}">
<testcase name="Order tea" classname="order" time="{time}"><system-out>✓ goto /order ({time})
✓ fill Name ({time})
✓ select Tea ({time})
✓ check Gift wrap ({time})
✓ click Place order ({time})
  ✓ see Order placed
✓ extract total, items ({time})
✓ accept ({time})
  ✓ url /placed
  ✓ field total
  ✓ field items
[[ATTACHMENT|reports/runs/{run}/shots/e7c8643038d186ae-1.jpg]]
[[ATTACHMENT|reports/runs/{run}/shots/e7c8643038d186ae-2.jpg]]
[[ATTACHMENT|reports/runs/{run}/shots/e7c8643038d186ae-3.jpg]]
[[ATTACHMENT|reports/runs/{run}/shots/e7c8643038d186ae-4.jpg]]
[[ATTACHMENT|reports/runs/{run}/shots/e7c8643038d186ae-5.jpg]]
[[ATTACHMENT|reports/runs/{run}/shots/e7c8643038d186ae-6.jpg]]
</system-out></testcase>
</testsuite>
</testsuites>
