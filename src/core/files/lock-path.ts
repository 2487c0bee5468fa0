import { format, parse } from 'node:path';

/** `NAME.lock.json` for `NAME.yaml`. */
export function lockBeside(specFile: string): string {
  const { dir, name } = parse(specFile);
  return format({ dir, name, ext: '.lock.json' });
}
