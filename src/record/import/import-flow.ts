import { UsageError } from '../../core/errors.js';
import { noSuchFile, readText, statOf } from '../../spec/files.js';
import { SpecFile } from '../spec-file.js';
import { specText } from '../spec-text.js';
import { convertFlow } from './convert.js';
import { readFlow } from './read-flow.js';

/** Writes the spec. Gives the secrets that it needs, and what its author should know. */
export function importFlow(
  from: string,
  save: string,
  { force, say }: { force?: boolean; say(message: string): void },
) {
  const file = new SpecFile(save, say, force);
  if (!statOf(from)) throw new UsageError(noSuchFile(from, from));
  const { spec, passwords, losses } = convertFlow(readFlow(readText(from, from), from));
  file.save(specText(spec, passwords));
  const { secrets } = passwords;
  const remarks = [
    ...(losses.length > 0 ? ['Not carried over:', ...losses.map((loss) => `  ${loss}`)] : []),
    ...spec.remarks.filter((remark) => !remark.startsWith('Not carried over')),
    ...(secrets.length > 0 ? [`${from} still holds the passwords as plain text.`] : []),
  ];
  return { secrets, remarks: remarks.map((remark) => passwords.template(remark, false)) };
}
