import type { Reader } from '../core/reader.js';
import type { Problem } from '../core/source.js';
import type { Document } from './document.js';

function unsupported(): never {
  throw new Error('Settings hold no steps, checks or values.');
}

/** A reader for settings: the config, and the keys of a spec that come before any step. */
export function plainReader({ file, isSound }: Document, problems: Problem[]): Reader {
  return {
    file,
    isSound,
    problem: ({ at }, message) => problems.push({ at, message }),
    template: unsupported,
    steps: unsupported,
    checks: unsupported,
    subflow: unsupported,
    session: unsupported,
    declareData: unsupported,
  };
}
