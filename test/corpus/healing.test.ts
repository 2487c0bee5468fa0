import { createHash } from 'node:crypto';
import { pairs } from './pairs.js';

const pair = pairs();

const step = { verb: 'click', args: { click: [{ by: 'css', value: '#delete-ann' }] } };
const key = createHash('sha256')
  .update(JSON.stringify(JSON.stringify([step.verb, step.args, undefined])))
  .digest('hex')
  .slice(0, 12);
const element = { kind: 'button', names: ['Delete'], hasTwins: true, row: ['Ann'], page: '/' };
const files = {
  'task.lock.json': JSON.stringify({ version: 1, targets: { [key]: { step: 'click', element } } }),
};
const list = (...names: string[]) =>
  `<ul>${names.map((name) => `<li>${name} <button onclick="this.parentNode.replaceWith('User deleted')">Remove</button>`).join('')}</ul>`;

pair("a heal to another person's button would show the same message", {
  spec: `
    steps:
      - { click: "#delete-ann", timeout: 2s }
    accept:
      - see: User deleted`,
  done: { page: list('Bob', 'Ann'), files },
  looksDone: { page: list('Bob'), files },
  code: 'TARGET_NOT_FOUND',
});
