import { Argument, Option } from 'commander';
import type { CommandDefinition } from '../command.js';
import type { LoginFlags } from '../login.js';
import { BROWSER_OPTION, CONFIG_OPTIONS, HEADED_OPTION, VAR_OPTION } from '../options.js';

export const loginCommand: CommandDefinition<LoginFlags> = {
  name: 'login',
  description: 'log in, by hand or by a login file, and save the login for later runs',
  argument: new Argument('<session-or-spec>', "a session's name, or a spec whose sessions are wanted"),
  options: [
    new Option('--url <address>', "where to log in (default: the spec's first page, or baseUrl)"),
    new Option('--login <file>', 'the steps that log in, for a session that nothing describes'),
    VAR_OPTION,
    ...CONFIG_OPTIONS,
    BROWSER_OPTION,
    HEADED_OPTION,
  ],
  async action([wanted = ''], flags) {
    const { logIn } = await import('../login.js');
    return logIn(wanted, flags);
  },
};
