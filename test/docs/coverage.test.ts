import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { configSchema } from '../../src/spec/schema/json-schema.js';
import { taskrun } from '../support/index.js';
import { PAGES, proseOf, read } from './pages.js';

function linksOf(page: string) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));
}

function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function expectToName(page: string, names: string[]) {
  const text = read(page);
  expect(names.length).toBeGreaterThan(10);
  expect(names.filter((name) => !new RegExp(`\`${name}[\` ]`).test(text))).toEqual([]);
}

test.each(PAGES)('the links of %s lead to files and headings', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README links every page', () => {
  const linked = ['README.md', ...linksOf('README.md').map(({ file }) => file)];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});

test('every command and every option of a run is on the page of commands', async () => {
  const [all, run] = await Promise.all([taskrun(['--help']), taskrun(['help', 'run'])]);
  const commands = all.stdout.match(/(?<=^ {2})(?!taskrun|help)[a-z]+/gm).map((name) => `taskrun ${name}`);
  expectToName('docs/commands.md', commands);
  expectToName('docs/commands.md', run.stdout.match(/(?<=^ {2})--[a-z-]+/gm));
});

test('every key of the config is on its page', () => {
  expectToName('docs/configuration.md', Object.keys(configSchema().properties));
});

test('every error code is on the troubleshooting page', () => {
  expectToName(
    'docs/troubleshooting.md',
    read('src/core/errors.ts').match(/[A-Z_]+(?=: '(failed|error)',)/g),
  );
});

test('nothing has a package manager fetch taskrun by its name', () => {
  const byName = /\b(npx|bunx|dlx|npm (i|install|add|exec)|(yarn|pnpm) add)( --?[\w-]*)* taskrun(@|\s|`)/;
  expect([...PAGES, 'src/cli/starter/workflow.yml'].filter((file) => byName.test(read(file)))).toEqual([]);
});
