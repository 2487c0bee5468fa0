import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Argument, Option } from 'commander';
import { EnvironmentError } from '../../core/errors.js';
import { type CommandDefinition, EXIT } from '../command.js';

const INSTEAD: Record<string, string> = {
  chromium: 'any installed Chrome, Chromium or Edge',
  firefox: 'an installed Firefox',
};

/** Each Playwright version needs its own browser builds, and `npx playwright` may run another version. */
export const installCommand: CommandDefinition<{ withDeps?: boolean }> = {
  name: 'install',
  description: "download a browser: Playwright's build of it",
  argument: new Argument('[browser]', 'which one (default: chromium)').choices([
    'chromium',
    'firefox',
    'webkit',
  ]),
  options: [new Option('--with-deps', 'also install the system libraries that it needs, as root or by sudo')],
  async action([browser = 'chromium'], { withDeps }) {
    const playwright = dirname(createRequire(import.meta.url).resolve('playwright/package.json'));
    const args = [join(playwright, 'cli.js'), 'install', ...(withDeps ? ['--with-deps'] : []), browser];
    if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status === 0) return EXIT.ok;
    const other = INSTEAD[browser] ? ` You can also use ${INSTEAD[browser]}.` : '';
    throw new EnvironmentError(`Playwright could not install ${browser}.${other}`);
  },
};
