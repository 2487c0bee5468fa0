// A spec is plain data, so walking it reaches every verb, loop and sub-flow.

import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import type { Target } from '../core/target.js';

export type Part = Record<string, unknown>;

/** Every list and mapping in a value. */
export function partsIn(value: unknown): Part[] {
  if (typeof value !== 'object' || value === null) return [];
  return [value as Part, ...Object.values(value).flatMap(partsIn)];
}

export const writtenIn = ({ steps, accept, failIf, cleanup }: Spec) =>
  partsIn([steps, accept, failIf, cleanup]);

export function stepsIn(value: unknown): Step[] {
  return (partsIn(value) as object[]).filter((part): part is Step => 'verb' in part && 'args' in part);
}

export const isTarget = (value: unknown): value is Target =>
  Array.isArray(value) && typeof value[0]?.by === 'string';
