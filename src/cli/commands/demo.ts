import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PACKAGE_DIR } from '../../core/package.js';
import type { Options } from '../../index.js';
import { type CommandDefinition, exitCodeOf } from '../command.js';
import { DISPLAY_OPTIONS } from '../options.js';
import { terminalControls } from '../terminal.js';

export const demoCommand: CommandDefinition<Pick<Options, 'out' | 'workers' | 'headed'>> = {
  name: 'demo',
  description: 'run the bundled specs on the bundled site',
  options: DISPLAY_OPTIONS,
  async action(_, flags) {
    const controls = await terminalControls();
    const { loadProject, loadSettings } = await import('../../spec/index.js');
    const { startDemoSite } = await import('../../demo/index.js');
    const { runSpecs } = await import('../../run/index.js');

    // The working folder's .env may name the browser. Its config is about another site.
    const { env } = await loadSettings({ config: join(PACKAGE_DIR, 'taskrun.config.yaml') });
    // Frozen, so that no lock is written into the package and no model is called.
    const { specs, settings } = await loadProject({
      ...flags,
      files: ['specs'],
      cwd: PACKAGE_DIR,
      env,
      out: resolve(flags.out ?? 'reports'),
      frozen: true,
      purpose: 'run',
    });
    const site = await startDemoSite(0);
    // The demo's logins end with its site, and the package may not be writable.
    const privateDir = await mkdtemp(join(tmpdir(), 'taskrun-demo-'));
    try {
      const onSite = specs.map((spec) => ({ ...spec, baseUrl: site.url }));
      const { summary } = await runSpecs(onSite, { ...settings, server: undefined, privateDir }, controls);
      return exitCodeOf(summary);
    } finally {
      site.close();
      await rm(privateDir, { recursive: true, force: true });
    }
  },
};
