import type { JsonObject } from '../core/json.js';
import { literal, optional, required } from '../core/shape.js';
import type { Subflow } from '../core/step.js';
import { asTemplate } from '../core/values/template.js';
import type { Block, StepDefinition } from '../steps/definition.js';
import { passedVars } from '../steps/definition.js';

interface Args {
  flow: Subflow;
  vars: JsonObject;
}

const behaviour: Block<Args> = {
  label: ({ flow }) => `use ${asTemplate(flow.path)}`,
  isSubflow: true,
  allowsPageReuse: true,
  hasOperation: false,
  pathKeys: ['use'],
  children: ({ flow }) => flow.steps,
  async *rounds(args, { scope }) {
    yield scope.withVars(args.vars, args.flow.vars);
  },
};

export const use: StepDefinition = {
  key: 'use',
  example: '{ use: _login.yaml, vars: { user: ann } }',
  fields: {
    use: required(literal, "Run another file's steps here. The path is relative to this file."),
    vars: optional(passedVars, "Values for that file's `${vars.x}`."),
  },
  read(node, reader): Args {
    const given = node.entries.get('vars');
    const passed = given ? passedVars.read(given, reader) : {};
    return { vars: passed, flow: reader.subflow(node.entries.get('use') ?? node, Object.keys(passed)) };
  },
  ...behaviour,
};
