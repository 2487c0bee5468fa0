import { oneTo } from '../numbers.js';
import { here } from '../paths.js';
import { playwrightTest } from '../runners/playwright-test.js';
import { taskrun, writtenOrders } from '../runners/taskrun.js';
import { postsOf } from '../site/order.js';

const SPECS_AS_TESTS = `import { testSpecs } from '${here('../../dist/playwright/index.cjs')}';
testSpecs('*.yaml');`;

/** The same orders through each way in, one at a time. */
function partFor(title, count) {
  const orders = oneTo(count);
  const specs = taskrun(writtenOrders(orders), '--workers', '1');
  const tests = playwrightTest([], { workers: 1 });
  const client = (way) => [here('scripts/interface-orders.js'), way, String(count)];
  return {
    title,
    base: 'test-shots',
    hears: orders.flatMap((order) => postsOf(order)),
    runners: [
      {
        id: 'test-shots',
        label: 'Playwright Test, a screenshot a step',
        ...playwrightTest(orders, { workers: 1, hasShots: true }),
      },
      { id: 'command', label: 'taskrun: the command', ...specs },
      { id: 'library', label: 'taskrun: the library', ...specs, args: client('library') },
      {
        id: 'in-test',
        label: 'taskrun: in Playwright Test',
        ...tests,
        files: (site) => ({ ...tests.files(), ...specs.files(site), 'specs.spec.mjs': SPECS_AS_TESTS }),
      },
      { id: 'http', label: 'taskrun: HTTP, a request a step', args: client('http') },
      { id: 'mcp', label: 'taskrun: MCP, a call a step', args: client('mcp') },
    ].map((runner) => ({ ...runner, warmsUp: count === 1, rounds: 3 })),
    targets: () => [],
  };
}

export const interfaces = partFor('Ten actions through each interface', 1);
export const interfacesLarge = partFor('100 actions through each interface', 10);
