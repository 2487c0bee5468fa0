// Which of this machine's files a step may send.

import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { TaskError } from '../core/errors.js';
import { whyNotUpload } from '../core/files/confinement.js';
import type { Json } from '../core/json.js';
import { type Shape, text } from '../core/shape.js';
import type { Spec } from '../core/spec.js';
import { isBlank, quoted } from '../core/text.js';
import type { Scope } from '../core/values/scope.js';
import { hasValues, parseTemplate } from '../core/values/template.js';
import type { StepContext } from '../steps/context.js';
import type { UploadPath } from '../steps/traits.js';

export const uploadKey = (folder: string, path: string) => JSON.stringify([folder, path]);

export const absolute = (folder: string, path: string) => resolve(folder, path.trim().replaceAll('\\', '/'));

/** The file, where it is known before the run. */
function literalFile({ written, folder }: UploadPath): string | undefined {
  return hasValues(written) ? undefined : absolute(folder, parseTemplate(written).join(''));
}

function problemWith(file: string): string | undefined {
  try {
    return statSync(file).isFile() ? undefined : `${file} is not a file. Name each file to upload.`;
  } catch {
    return `There is no file at ${file}. A path is relative to the file that it is written in.`;
  }
}

export const uploadPath: Shape<UploadPath> = {
  schema: text.schema,
  read(node, reader) {
    const path = { written: text.read(node, reader), folder: dirname(reader.file) };
    const file = reader.isSound(node) && literalFile(path);
    const problem = file && (whyNotUpload(reader.confinement, path.written, file) ?? problemWith(file));
    if (problem) reader.problem(node, problem);
    return path;
  },
};

/** One `${…}` value may be a list of paths. */
export function pathsAt({ written }: UploadPath, scope: Scope): string[] {
  const value = scope.fill(written);
  return Array.isArray(value) ? value.map(String) : [scope.text(written)];
}

export function isChosenByPage(written: Json, scope: Scope, { rows }: Spec): boolean {
  // Rows that another spec extracted are a page's text too.
  return scope.isFromPage(written, rows?.source.kind === 'result' ? ['data', 'row'] : ['data']);
}

/** The absolute files that a path names at this point. */
export function filesAt({ written, folder }: UploadPath, { scope, spec, task }: StepContext): string[] {
  const isFromPage = isChosenByPage(written, scope, spec);
  const paths = pathsAt({ written, folder }, scope);
  if (paths.length === 0 || paths.some(isBlank))
    throw new TaskError('BAD_VALUE', `${written} is empty, so there is no file to upload.`);
  return paths.map((path) => {
    const file = absolute(folder, path);
    const isDownload = task.state.downloads.has(file);
    if (isFromPage && !isDownload) {
      throw new TaskError(
        'BAD_VALUE',
        `The path ${quoted(path)} was read from a page, and a page may not choose which file is uploaded. Write it in the spec, its vars or its rows.`,
      );
    }
    const refusal = !isDownload && whyNotUpload(spec.confinement, written, file);
    if (refusal) throw new TaskError('NOT_ALLOWED', refusal);
    const copies = isDownload ? undefined : task.uploadCopies;
    const copy = copies?.get(uploadKey(folder, path));
    if (copy) return copy;
    const problem = copies
      ? `The run's machine sent no file ${quoted(path)}. Check that it is there.`
      : problemWith(file);
    if (problem) throw new TaskError('BAD_VALUE', problem);
    return file;
  });
}
