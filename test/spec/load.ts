import { expect } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { formatPosition } from '../../src/core/source.js';
import { loadProject } from '../../src/spec/index.js';
import { project } from '../support/project.js';

export const VALID = 'url: /\naccept: { see: Done }\n';

/** Loads `a.yaml`, given as its text or among other files, with nothing from the real environment. */
export function load(files, options = {}) {
  const cwd = project(typeof files === 'string' ? { 'a.yaml': files } : files);
  return loadProject({ files: ['a.yaml'], env: {}, cwd, ...options });
}

export async function specOf(files, options = {}) {
  return (await load(files, options)).specs[0];
}

/** Each problem as `file:line:column message`. */
export async function problemsOf(files, options = {}) {
  const error = await load(files, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  return error.problems.map(({ at, message }) => (at ? `${formatPosition(at)} ${message}` : message));
}

export async function onlyProblemOf(files, options = {}) {
  const problems = await problemsOf(files, options);
  expect(problems).toHaveLength(1);
  return problems[0];
}

/** A spec whose steps start on line 3, column 3. */
export function withSteps(...lines: string[]) {
  return `accept: { see: Done }\nsteps:\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
