import type { CommandDefinition } from '../command.js';

export const browserCommand: CommandDefinition = {
  name: 'browser',
  description: 'drive a page with one command at a time, with JSON output',
  parsesItself: true,
  action: async (args) => (await import('../browser/program.js')).runBrowserCommand(args),
};
