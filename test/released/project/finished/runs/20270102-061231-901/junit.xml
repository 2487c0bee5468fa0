<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="taskrun" tests="2" failures="0" errors="0" time="7.751">
<testsuite name="order.yaml" file="order.yaml" tests="2" failures="0" errors="0" skipped="0" time="7.669" timestamp="2027-01-02T06:12:31.901Z">
<testcase name="order [item: pear, note: ripe]" classname="order" time="5.289"><system-out>✓ session staff (3ms)
✓ goto http://desk.test/staff (3.2s)
  Logged in as staff.
✓ fill Item (314ms)
✓ click Order (431ms)
✓ wait element #reply (36ms)
  ✓ element #reply
✓ extract reply (79ms)
✓ accept (30ms)
  ✓ that reply = &apos;Ordered &apos; &amp; $row.item
</system-out></testcase>
<testcase name="order [item: fig, note: ]" classname="order" time="2.380"><system-out>✓ session staff (14ms)
✓ goto http://desk.test/staff (527ms)
✓ fill Item (362ms)
✓ click Order (634ms)
✓ wait element #reply (35ms)
  ✓ element #reply
✓ extract reply (78ms)
✓ accept (13ms)
  ✓ that reply = &apos;Ordered &apos; &amp; $row.item
</system-out></testcase>
</testsuite>
</testsuites>
