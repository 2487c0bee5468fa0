<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="taskrun" tests="3" failures="0" errors="0" time="9.752">
<testsuite name="order.yaml" file="order.yaml" tests="3" failures="0" errors="0" skipped="0" time="9.664" timestamp="2027-01-02T06:12:44.857Z">
<testcase name="order [item: apple, note: ]" classname="order" time="4.496"><system-out>✓ session staff (16ms)
✓ goto http://desk.test/staff (1.1s)
✓ fill Item (864ms)
✓ click Order (925ms)
✓ wait element #reply (36ms)
  ✓ element #reply
✓ extract reply (104ms)
✓ accept (28ms)
  ✓ that reply = &apos;Ordered &apos; &amp; $row.item
</system-out></testcase>
<testcase name="order [item: plum, note: ]" classname="order" time="2.498"><system-out>✓ session staff (12ms)
✓ goto http://desk.test/staff (499ms)
✓ fill Item (471ms)
✓ click Order (740ms)
✓ wait element #reply (38ms)
  ✓ element #reply
✓ extract reply (85ms)
✓ accept (21ms)
  ✓ that reply = &apos;Ordered &apos; &amp; $row.item
</system-out></testcase>
<testcase name="order [item: lime, note: ]" classname="order" time="2.670"><system-out>✓ session staff (1ms)
✓ goto http://desk.test/staff (563ms)
✓ fill Item (354ms)
✓ click Order (906ms)
✓ wait element #reply (25ms)
  ✓ element #reply
✓ extract reply (64ms)
✓ accept (23ms)
  ✓ that reply = &apos;Ordered &apos; &amp; $row.item
</system-out></testcase>
</testsuite>
</testsuites>
