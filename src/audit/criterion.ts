import { stringify } from 'yaml';
import type { JsonObject } from '../core/json.js';
import type { Check } from '../core/step.js';
import { loadDocument } from '../spec/document.js';
import { readSpec } from '../spec/read-spec.js';

export interface Criterion {
  /** One line of an `accept` list. */
  line: string;
  check: Check;
}

/** Writes a criterion as a person would paste it, and reads that very text back as a run would. */
export function criterionOf(written: JsonObject): Criterion | undefined {
  const flow = stringify(written, { collectionStyle: 'flow', lineWidth: 0, singleQuote: true });
  const line = `- ${flow.trim().replace(/\[ (.*) \] \}$/, '[$1] }')}`;
  const document = loadDocument('_criterion.yaml', '.', 'subflow', `accept:\n  ${line}\n`);
  if (!document.root || document.problems.length > 0) return undefined;
  const { spec, findings } = readSpec(
    document,
    document.root,
    {
      workspace: { varNames: new Set(), subflow: () => document },
      config: { folder: '.', base: {}, profile: {}, problems: [], incomplete: false },
      vars: {},
      lacksModel: false,
    },
    true,
  );
  const [check] = spec.accept;
  return check && findings.problems.length === 0 ? { line, check } : undefined;
}
