import { writeFileSync } from 'node:fs';
import { Option } from 'commander';
import { formatPosition } from '../../core/source.js';
import { counted } from '../../core/text.js';
import { validate } from '../../index.js';
import { type CommandDefinition, EXIT } from '../command.js';
import { FILES_ARGUMENT, projectOptions, SPEC_OPTIONS, type SpecFlags } from '../options.js';

export const healCommand: CommandDefinition<SpecFlags & { write?: boolean }> = {
  name: 'heal',
  description: "show the lock's heals as a diff of the specs",
  argument: FILES_ARGUMENT,
  options: [new Option('--write', "put them in the specs' chains"), ...SPEC_OPTIONS],
  async action(paths, { write, ...flags }) {
    const specs = await validate(projectOptions(paths, flags));
    const [{ healedFiles }, { createTwoFilesPatch }] = await Promise.all([
      import('../heals.js'),
      import('diff'),
    ]);
    const files = await healedFiles(specs);
    for (const { file, before, after, bytes, heals, left } of files) {
      if (heals > 0) {
        const patch = createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, {
          context: 2,
        });
        console.log(patch.replace(/^=+\n/, ''));
        if (write) writeFileSync(file, bytes);
      }
      for (const { step, found } of left) {
        console.log(`${formatPosition(step.at)}: add this to the chain by hand: ${JSON.stringify(found)}`);
      }
    }
    const total = files.reduce((sum, { heals }) => sum + heals, 0);
    const count = counted(total, 'heal');
    if (files.length === 0)
      console.log('Nothing has been healed. Heals are saved in the lock file when their task passes.');
    else console.log(write ? `Wrote ${count}.` : `${count}. Add --write to change the specs.`);
    return EXIT.ok;
  },
};
