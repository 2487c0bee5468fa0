import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The stored result of a run that had one task. */
export const resultIn = (cwd) => JSON.parse(readFileSync(join(cwd, 'reports/latest/results.jsonl'), 'utf8'));
