import { Option } from 'commander';
import { type PlanFormat, plan } from '../../index.js';
import { type CommandDefinition, EXIT } from '../command.js';
import { FILES_ARGUMENT, projectOptions, SPEC_OPTIONS, type SpecFlags } from '../options.js';

const FORMATS: PlanFormat[] = ['text', 'json', 'mermaid'];

export const planCommand: CommandDefinition<SpecFlags & { format: PlanFormat }> = {
  name: 'plan',
  description: "print each spec's state machine",
  argument: FILES_ARGUMENT,
  options: [
    new Option('--format <format>', 'how to print it').choices(FORMATS).default('text'),
    ...SPEC_OPTIONS,
  ],
  async action(files, flags) {
    const plans = await plan(projectOptions(files, flags));
    console.log(plans.map((text) => text.trimEnd()).join('\n\n'));
    return EXIT.ok;
  },
};
