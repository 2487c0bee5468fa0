import { validate } from '../../index.js';
import { type CommandDefinition, EXIT } from '../command.js';
import { FILES_ARGUMENT, projectOptions, SPEC_OPTIONS, type SpecFlags } from '../options.js';

export const validateCommand: CommandDefinition<SpecFlags> = {
  name: 'validate',
  description: 'check specs, with no browser and no model',
  argument: FILES_ARGUMENT,
  options: SPEC_OPTIONS,
  async action(files, flags) {
    const { length } = await validate(projectOptions(files, flags));
    console.log(length === 1 ? '1 spec is valid.' : `${length} specs are valid.`);
    return EXIT.ok;
  },
};
