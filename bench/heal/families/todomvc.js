// One to-do list in several frameworks, from the npm package `todomvc`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const ITEMS = ['Buy milk', 'Buy milk powder', 'Call Ann'];
const row = (index, part) => `#todo-list li:nth-of-type(${index}) ${part}`;

export const redesigns = [
  ['vanillajs', 'react'],
  ['backbone', 'vue'],
  ['angularjs', 'emberjs'],
  ['knockoutjs', 'mithril'],
  ['dojo', 'spine'],
];

export function start(version, { folder, port }) {
  execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--silent', 'todomvc@0.1.1']);
  const site = join(folder, 'node_modules/todomvc/examples', version);
  return {
    command: ['python3', '-m', 'http.server', '--bind', '127.0.0.1', '--directory', site, String(port)],
  };
}

export const pages = {
  list: {
    path: '/',
    async prepare(page) {
      for (const item of ITEMS) {
        await page.locator('#new-todo').fill(item);
        // With no turn of the page in between, the Vue version can lose an item.
        await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
        await page.keyboard.press('Enter');
        await page.getByText(item, { exact: true }).waitFor();
      }
      await page.locator(row(3, '.toggle')).click();
      // Each row's button is shown as it is under the mouse.
      await page.addStyleTag({ content: '#todo-list li .destroy { display: block }' });
    },
    targets: {
      'new item': { fill: '#new-todo' },
      'tick first': { check: row(1, '.toggle'), row: 'li' },
      'tick second': { check: row(2, '.toggle'), row: 'li' },
      'delete first': { click: row(1, '.destroy'), row: 'li' },
      'delete third': { click: row(3, '.destroy'), row: 'li' },
      'open second': { click: row(2, 'label'), row: 'li' },
      active: { click: '#filters li:nth-of-type(2) a' },
      completed: { click: '#filters li:nth-of-type(3) a' },
      clear: { click: '#clear-completed' },
    },
  },
};
