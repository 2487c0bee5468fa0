import type { Step } from '../core/spec.js';
import { literalFile, type UploadPath } from './controls/upload-paths.js';
import { behaviourOf } from './index.js';

/** Every file that these steps upload and name outright, as absolute paths. Loops and sub-flows count. */
export function literalUploads(steps: Step[]): string[] {
  const files = steps.flatMap((step) => {
    const behaviour = behaviourOf(step);
    if ('children' in behaviour) return literalUploads(behaviour.children(step.args));
    const paths = step.verb === 'upload' ? (step.args as { with: UploadPath[] }).with : [];
    return paths.flatMap((path) => literalFile(path) ?? []);
  });
  return [...new Set(files)];
}
