import { isRecord } from '../core/json.js';
import { formatPosition, type Position } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import { hash } from './hash.js';

interface SpecContents {
  /** Every string in the spec and its sub-flows. Its claims are among them. */
  texts: Set<string>;
  /** Each step's key, by its position. */
  stepKeys: Map<string, string>;
  steps: Step[];
}

const known = new WeakMap<Spec, SpecContents>();

/** A hash of the step's content: moving the step keeps the key, editing it does not. Identical steps are numbered. */
export function stepKey(spec: Spec, step: Step): string {
  return step.planned?.key ?? contentsOf(spec).stepKeys.get(formatPosition(step.at)) ?? hashOf(step);
}

export function contentsOf(spec: Spec): SpecContents {
  const contents = known.get(spec) ?? scan(spec);
  known.set(spec, contents);
  return contents;
}

function scan(spec: Spec): SpecContents {
  const contents: SpecContents = { texts: new Set(), stepKeys: new Map(), steps: [] };
  const twins = new Map<string, number>();
  const visit = (value: unknown): void => {
    if (typeof value === 'string') contents.texts.add(value);
    if (typeof value !== 'object' || value === null) return;
    if (isStep(value) && !contents.stepKeys.has(formatPosition(value.at))) {
      contents.steps.push(value);
      const key = hashOf(value);
      const count = (twins.get(key) ?? 0) + 1;
      twins.set(key, count);
      contents.stepKeys.set(formatPosition(value.at), count > 1 ? `${key}-${count}` : key);
    }
    Object.values(value).forEach(visit);
  };
  visit([spec.goal, spec.steps, spec.accept, spec.failIf, spec.cleanup]);
  return contents;
}

function hashOf({ verb, args, name }: Step): string {
  return portableHash([verb, args, name], 12);
}

/** The same in any checkout: it leaves out positions, and the folder that an upload's path starts from. */
export function portableHash(part: unknown, length: number): string {
  const portable = (_: string, value: unknown) =>
    isPosition(value)
      ? undefined
      : isRecord(value) && 'written' in value && 'folder' in value
        ? value.written
        : value;
  return hash(JSON.stringify(part, portable), length);
}

function isStep(value: object): value is Step {
  return 'verb' in value && 'at' in value && isPosition(value.at);
}

function isPosition(value: unknown): value is Position {
  return isRecord(value) && typeof value.line === 'number' && 'source' in value;
}
