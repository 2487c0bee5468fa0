import { type CommandDefinition, EXIT } from '../command.js';
import type { DoctorFlags } from '../diagnose.js';
import { BROWSER_OPTION, CONFIG_OPTIONS } from '../options.js';

const MARKS = { ok: '✓', note: '!', missing: '✗' };
const SUBJECT_WIDTH = 9;

export const doctorCommand: CommandDefinition<DoctorFlags> = {
  name: 'doctor',
  description: 'say what is missing, and how to fix it',
  options: [BROWSER_OPTION, ...CONFIG_OPTIONS],
  async action(_, flags) {
    const { diagnose } = await import('../diagnose.js');
    let code: number = EXIT.ok;
    for await (const { subject, state, detail, fix } of diagnose(flags)) {
      const text = fix ? `${detail}\n→ ${fix}` : detail;
      const indent = ' '.repeat(SUBJECT_WIDTH + 2);
      console.log(`${MARKS[state]} ${subject.padEnd(SUBJECT_WIDTH)}${text.replaceAll('\n', `\n${indent}`)}`);
      if (state === 'missing') code = EXIT.error;
    }
    return code;
  },
};
