import { parseDocument, stringify, visit } from 'yaml';
import { UsageError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { stepsOf } from '../../machine/compile.js';
import { behaviourOf } from '../../verbs/index.js';
import { writesPassword } from '../credentials.js';
import { ServiceError } from '../errors.js';
import { refuseOwnersSecrets, type ServedFolder } from '../folder.js';

/** YAML or JSON that a caller sent as text. As in a spec, `007` stays as it was typed. */
export function fromText(text: string): Json {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error)
    throw new ServiceError('BAD_REQUEST', `This is neither YAML nor JSON: ${error.message.split('\n')[0]}`);
  visit(document, {
    Scalar(_, node) {
      if (node.value !== null && node.source && String(node.value) !== node.source) node.value = node.source;
    },
  });
  return document.toJS();
}

export const toYaml = (value: unknown) => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });

/** Validates the steps by loading them as a spec. `data` holds the names that earlier steps have saved. */
export async function loadSteps(folder: ServedFolder, steps: Json[], data: string[] = []): Promise<Spec> {
  const declaring = { extract: Object.fromEntries(data.map((name) => [name, { page: 'url' }])) };
  const text = toYaml({ steps: [data.length > 0 ? declaring : 'reload', ...steps], accept: { url: '/' } });
  const secretFiles = /\b(upload|use):/.test(text) ? await folder.secretFiles() : undefined;
  const spec = await folder.read(text, { callerWrote: 'all', secretFiles }).catch((error) => {
    // The caller never saw this text, so a position in it would not help.
    throw error instanceof UsageError ? new ServiceError('INVALID_SPEC', error.message) : error;
  });
  const own: Spec = { ...spec, steps: spec.steps.slice(1), accept: [] };
  refuseOwnersSecrets(own, 'Put the step in a spec, and run that.');
  const flows = stepsOf(own).filter((step) => behaviourOf(step).isSubflow);
  if (flows.some((step) => writesPassword({ ...own, steps: [withBlankVars(step)] })))
    throw new ServiceError(
      'FORBIDDEN',
      'This sub-flow has a password written in it, so only a served spec may use it.',
    );
  return own;
}

/** With blank vars, any password that remains was written in the sub-flow itself. */
function withBlankVars(step: Step): Step {
  const args = step.args as { vars: object };
  const vars = Object.fromEntries(Object.keys(args.vars).map((name) => [name, '']));
  return { ...step, args: { ...args, vars } };
}
