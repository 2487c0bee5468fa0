import { deepStrictEqual, ok } from 'node:assert';
import { startApp } from '../../../test/apps/harness/apps.js';
import { timeRatio } from '../numbers.js';
import { here } from '../paths.js';
import { taskrun } from '../runners/taskrun.js';
import { APPS } from '../scripts/app-steps.js';

/** `requireDone` checks what the application has stored after each run. */
function partFor(app, label, requireDone) {
  const { path, secrets, steps, confirmation } = APPS[app];
  const spec = (site) => ({
    steps: { url: site + path, secrets, steps: steps.map(([step]) => step), accept: { see: confirmation } },
  });
  let site;
  const env = {};
  const inspect = () => {
    const stored = site.stored();
    site.reset();
    requireDone(stored);
  };
  return {
    title: `Ten steps in ${label}`,
    base: 'bare-shots',
    hears: [],
    async startSite() {
      site = await startApp(app);
      Object.assign(env, site.secrets);
      return { ...site, heard: [] };
    },
    runners: [
      {
        id: 'bare-shots',
        label: 'Bare Playwright, a screenshot a step',
        args: [here('scripts/bare-app.js'), app],
      },
      { id: 'taskrun', label: 'taskrun', ...taskrun(spec) },
    ].map((runner) => ({ ...runner, env, inspect, warmsUp: true })),
    targets: (runs) => [
      {
        work: `Ten steps in ${label}: times bare with screenshots`,
        value: timeRatio(runs.taskrun, runs['bare-shots']),
        most: 1,
      },
    ],
  };
}

export const reactAdmin = partFor('react-admin', 'react-admin', ({ invoices }) => {
  const [first, second, ...more] = invoices.slice(2);
  deepStrictEqual(first, { customer: 'Hill Farm', status: 'Sent', amount: 12, due: '2027-03-04', id: 3 });
  deepStrictEqual([second?.customer, more], ['Mill Bakery', []]);
});

export const django = partFor('django', 'Django admin', ({ groups, grants }) => {
  deepStrictEqual(groups.map(({ name }) => name).sort(), ['Interns', 'Managers']);
  ok(grants.length > 20, 'The second group has no permissions.');
});
