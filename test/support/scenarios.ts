import { beforeAll, expect, test } from 'vitest';
import type { TaskResult } from '../../src/core/results.js';
import { taskrun } from './command.js';
import { project } from './project.js';
import { serve } from './serve.js';

type Site = Awaited<ReturnType<typeof serve>>;

export interface Scenario {
  /** The HTML at `/`. */
  page?: Parameters<typeof serve>[0][string];
  routes?: Parameters<typeof serve>[0];
  /** Takes each WebSocket that is opened to the site. */
  onSocket?: Parameters<typeof serve>[1];
  /** YAML at any indentation. `url` is added as line 1, and `${vars.site}` is the site's address. */
  spec: string;
  /** More files beside the spec. */
  files?: Record<string, string | Uint8Array>;
}

type Assertion = (result: TaskResult, site: Site, run: Awaited<ReturnType<typeof taskrun>>) => unknown;

/** `TEST_BROWSER=firefox npm test -- test/corpus` runs the corpus on another browser. */
export const BROWSER = process.env.TEST_BROWSER ? ['--browser', process.env.TEST_BROWSER] : [];

function dedent(text: string) {
  const lines = text.replace(/^\n/, '').trimEnd().split('\n');
  const indent = lines[0].search(/\S/);
  return lines.map((line) => line.slice(indent)).join('\n');
}

/**
 * Gives a `test` for specs that each have a site of their own. All of a file's go through one run of
 * the built command, which starts one browser instead of dozens. With no assertion, the task must pass.
 */
export function scenarios({ args = [] as string[], env = {} } = {}) {
  const all: (Scenario & { site?: Site })[] = [];
  let run: Awaited<ReturnType<typeof taskrun>>;

  beforeAll(async () => {
    const files = {};
    for (const [index, scenario] of all.entries()) {
      const { page = '', routes, spec } = scenario;
      const html = typeof page === 'string' ? `<!doctype html>${page}` : page;
      scenario.site = await serve({ '/': html, ...routes }, scenario.onSocket);
      const yaml = `url: \${vars.site}/\n${dedent(spec)}\n`;
      files[`${index}/task.yaml`] = yaml.replaceAll('${vars.site}', scenario.site.url);
      for (const [name, content] of Object.entries(scenario.files ?? {})) files[`${index}/${name}`] = content;
    }
    const specs = all.map((_, index) => `${index}/task.yaml`);
    run = await taskrun([...specs, '--workers', '3', ...BROWSER, ...args], {
      cwd: project(files),
      env,
    });
    expect(run.results.length, run.stdout + run.stderr).toBe(all.length);
  }, 300_000);

  return (name: string, scenario: Scenario, assertion: Assertion = passed) => {
    const index = all.push(scenario) - 1;
    test(name, () =>
      assertion(
        run.results.find(({ spec }) => spec === `${index}/task.yaml`),
        all[index].site,
        run,
      ),
    );
  };
}

export function passed(result: TaskResult) {
  expect(result.error).toBeUndefined();
  expect(result.status).toBe('passed');
}

export function endsWith(code: string, message: string | RegExp = '') {
  return (result: TaskResult) => {
    expect(result.error?.code, result.error?.message).toBe(code);
    expect(result.error.message).toMatch(message);
  };
}

export function extracts(data: object) {
  return (result: TaskResult) => {
    passed(result);
    expect(result.data).toEqual(data);
  };
}

/** A route that is slow, as a real server may be. */
export function after(ms: number, body: string, status = 200) {
  return (_request, response) => void setTimeout(() => response.writeHead(status).end(body), ms);
}
