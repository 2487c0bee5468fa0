import { readFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import type { Fault } from '../../src/demo/chat/index.js';
import { afterFile } from './cleanup.js';
import { project } from './project.js';

const bundled = (name: string) =>
  readFileSync(new URL(`../../specs/deepseek/${name}`, import.meta.url), 'utf8');

/** The demo site, with the look-alike chat's controls. */
export async function startChatSite() {
  const { startDemoSite } = await import('../../dist/demo/index.js');
  const { url, close } = await startDemoSite(0);
  afterFile(close);
  const call = async (path: string, init?: RequestInit) => {
    const response = await fetch(`${url}/api/chat/${path}`, init);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return {
    url,
    /** One fault for each time that the question is asked from now on. After them it is answered well. */
    setFaults: (question: string, ...faults: Fault[]) =>
      call('faults', { method: 'POST', body: new URLSearchParams({ question, faults: faults.join() }) }),
    /** `{ answer, sources, asked }`: what the bundled spec must extract, and how often it was asked. */
    recordOf: (question: string) => call(`record?${new URLSearchParams({ question })}`),
    /** A folder with the bundled spec as `ask.yaml`, with these questions and at full speed. */
    project(questions: string[], changes: object = {}) {
      const fast = { rate: undefined, concurrency: undefined, retries: 2 };
      return project({
        'taskrun.config.yaml': `baseUrl: ${url}\n`,
        'ask.yaml': stringify({ ...parse(bundled('ask.yaml')), ...fast, ...changes }),
        '_login.yaml': bundled('_login.yaml'),
        'questions.csv': ['question', ...questions.map((each) => `"${each.replaceAll('"', '""')}"`)].join(
          '\n',
        ),
      });
    },
  };
}
