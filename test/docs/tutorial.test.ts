import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort, project, taskrun } from '../support/index.js';
import { blocksOf } from './pages.js';

const COMMAND = /(?<=^node_modules\/\.bin\/taskrun ).*/gm;
const FILE_NAME = /(?<=^(#|\/\/) )\S+/;

test('the tutorial goes from an empty folder to a red build and its fix', async () => {
  const cwd = project();
  const port = String(await freePort());
  const contentOf = (file) => readFileSync(join(cwd, file), 'utf8');
  const runs = [];

  // What a reader does with each kind of block. The npm lines are left to `npm run check:package`.
  const follow = {
    async sh(code) {
      for (const line of code.match(COMMAND) ?? []) runs.push(await taskrun(line.split(' '), { cwd }));
    },
    js: save,
    yaml: save,
    diff(code) {
      const [before, after] = code.split('\n').map((line) => line.slice(1));
      expect(contentOf('app.mjs')).toContain(before);
      writeFileSync(join(cwd, 'app.mjs'), contentOf('app.mjs').replace(before, after));
    },
    text(code) {
      for (const part of code.split('…')) expect(runs.at(-1).stdout).toContain(part.trim());
    },
  };
  function save(code) {
    writeFileSync(join(cwd, code.match(FILE_NAME)[0]), code);
  }

  for (const { language, code } of blocksOf('docs/tutorial.md')) {
    await follow[language](code.replaceAll('4567', port));
  }

  expect(runs.map(({ code }) => code)).toEqual([0, 0, 1, 0]);
  expect(readFileSync(join(runs[2].dir, 'junit.xml'), 'utf8')).toMatch(/<failure [^>]*type="HTTP_ERROR"/);
  expect(contentOf('junit.xml')).not.toMatch(/<failure|<error/);
  expect(existsSync(join(cwd, 'specs/first-task.lock.json'))).toBe(true);
});
