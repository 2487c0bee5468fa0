import type { CommandDefinition } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { CONFIG_OPTIONS, type ConfigFlags } from '../options.js';

const MARKS = { ok: '✓', note: '!', missing: '✗' };
const SUBJECT_WIDTH = 9;

export const doctorCommand: CommandDefinition<ConfigFlags> = {
  name: 'doctor',
  description: 'say what is missing, and how to mend it',
  options: CONFIG_OPTIONS,
  async action(_, flags) {
    const { examine } = await import('../doctor/index.js');
    let code: number = EXIT.ok;
    for await (const { subject, state, detail, remedy } of examine(flags)) {
      const text = remedy ? `${detail}\n→ ${remedy}` : detail;
      const indent = ' '.repeat(SUBJECT_WIDTH + 2);
      console.log(`${MARKS[state]} ${subject.padEnd(SUBJECT_WIDTH)}${text.replaceAll('\n', `\n${indent}`)}`);
      if (state === 'missing') code = EXIT.trouble;
    }
    return code;
  },
};
