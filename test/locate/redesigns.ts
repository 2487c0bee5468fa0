import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';

export interface Redesign {
  /** One step, or several lines of them, as a YAML flow mapping's inside. */
  step: string;
  before: string;
  after?: string;
  /** More top-level YAML. */
  more?: string;
}

/** Tells the site what was clicked or typed into, by the element's `is` attribute. */
const WATCH = `<script>for (const type of ['click', 'input']) addEventListener(type, (event) => {
  if (event.target.closest('a, button')) event.preventDefault();
  const element = event.composedPath().find((each) => each.getAttribute?.('is'));
  const place = element?.localName === 'canvas' ? ' ' + event.offsetX + ',' + event.offsetY : '';
  const request = new XMLHttpRequest();
  request.open('POST', '/hit', false);
  request.send((element?.getAttribute('is') ?? 'other') + place);
}, true)</script>`;

export const watched = (html: string) => `<!doctype html><title>Shop</title>${WATCH}${html}`;

/** A spec and a site for each redesign. `run` takes them all through one run of the command. */
export async function redesigned<K extends string>(all: Record<K, Redesign>) {
  const names = Object.keys(all) as K[];
  let side: 'before' | 'after' = 'before';
  const sites = await Promise.all(
    names.map((name) => {
      const page = () =>
        watched((all[name][side] ?? all[name].before).replaceAll('NOW', new Date().toISOString()));
      return serve({
        '/': page,
        '/hit': 'ok',
        '/frame': watched(
          '<button is="framed" style="all: unset; display: block; width: 50px; height: 50px"></button>',
        ),
      });
    }),
  );
  const specOf = ({ step, more = '' }: Redesign, url: string) =>
    `url: ${url}/\nsteps:\n  - { timeout: 1s, ${step} }\naccept: [title: Shop]\n${more}\n`;
  const cwd = project(
    Object.fromEntries(names.map((name, index) => [`${index}.yaml`, specOf(all[name], sites[index].url)])),
  );

  async function run(to: typeof side, { args = [] as string[], env = {}, only = names } = {}) {
    side = to;
    for (const site of sites) site.requests.length = 0;
    const files = only.map((name) => `${names.indexOf(name)}.yaml`);
    const ran = await taskrun([...files, '--workers', '3', '--screenshots', 'off', ...args], { cwd, env });
    expect(ran.results.length, ran.stdout + ran.stderr).toBe(only.length);
    const outcomes = only.map((name) => {
      const index = names.indexOf(name);
      const result = ran.results.find(({ spec }) => spec === `${index}.yaml`);
      const lock = join(cwd, `${index}.lock.json`);
      const hits = sites[index].requests.filter(({ path }) => path === '/hit').map(({ body }) => body);
      return [
        name,
        { ...result, step: result.steps[1], hits, lock: existsSync(lock) ? readFileSync(lock, 'utf8') : '' },
      ] as const;
    });
    return { ...ran, of: Object.fromEntries(outcomes) as Record<K, (typeof outcomes)[number][1]> };
  }
  return { run, cwd };
}
