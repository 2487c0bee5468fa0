<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="taskrun" tests="5" failures="0" errors="1" time="0.756">
<testsuite name="order.yaml" file="order.yaml" tests="5" failures="0" errors="1" skipped="4" time="0.673" timestamp="2027-01-02T06:13:08.503Z">
<testcase name="order [item: apple, note: ]" classname="order" time="0.673"><error type="INTERRUPTED" message="The run was interrupted.">The run was interrupted.
  at order.yaml:2:1
  2 | session: { name: staff, login: _login.yaml, valid: { see: Orders } }
    | ^</error><system-out>! session staff (1ms)
</system-out></testcase>
<testcase name="order [item: pear, note: ripe]" classname="order" time="0.000"><skipped message="The run was interrupted."></skipped></testcase>
<testcase name="order [item: plum, note: ]" classname="order" time="0.000"><skipped message="The run was interrupted."></skipped></testcase>
<testcase name="order [item: fig, note: ]" classname="order" time="0.000"><skipped message="The run was interrupted."></skipped></testcase>
<testcase name="order [item: lime, note: ]" classname="order" time="0.000"><skipped message="The run was interrupted."></skipped></testcase>
</testsuite>
</testsuites>
