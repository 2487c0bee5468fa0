import { isRecord, type Json } from '../core/json.js';
import type { Plan, PlannedStep } from '../core/plan.js';
import { isWrittenTarget } from '../core/target.js';
import type { Template } from '../core/values/template.js';
import { hash } from './hash.js';

export type StoredPlans = {
  /** The sentence as written, for people who read the lock. */
  goal: Template;
  plans: Plan[];
};

/** Plans that serve one set of values each would otherwise grow with the rows. */
const MAX_PLANS = 20;
const TEXT_KEYS = ['as', 'with', 'fromGoal', 'dates', 'read', 'see', 'url', 'chosen'];

function isStep(step: Json): boolean {
  if (!isRecord(step) || typeof step.do !== 'string') return false;
  return Object.entries(step).every(([key, value]) => {
    if (key === 'on') return isWrittenTarget(value);
    if (key === 'fields') return Array.isArray(value) && value.every((name) => typeof name === 'string');
    return key === 'do' || key === 'optional' || (TEXT_KEYS.includes(key) && typeof value === 'string');
  });
}

function isPlan(plan: Json): boolean {
  if (!isRecord(plan) || !Array.isArray(plan.steps) || !plan.steps.every(isStep)) return false;
  const { onlyFor, writes = 0 } = plan;
  if (typeof writes !== 'number') return false;
  return onlyFor === undefined || (isRecord(onlyFor) && Array.isArray(onlyFor.names));
}

export function isStoredPlans(entry: Json): boolean {
  return isRecord(entry) && Array.isArray(entry.plans) && entry.plans.every(isPlan);
}

/** A later plan takes the place of the one for the same values. Past the limit, the first ones stay. */
export function mergePlans(earlier: StoredPlans, later: StoredPlans): StoredPlans {
  const byValues = new Map([...earlier.plans, ...later.plans].map((plan) => [plan.onlyFor?.hash, plan]));
  return { goal: later.goal, plans: [...byValues.values()].slice(0, MAX_PLANS) };
}

/** What a planned step's own entries, such as its fingerprint, are kept under. */
export function plannedKey(parentKey: string, step: PlannedStep): string {
  const rest = [step.as, step.fields].filter((part) => part !== undefined);
  return `${parentKey}/${hash([step.do, step.on, step.with, ...rest], 8)}`;
}

export function valuesHash(values: string[]): string {
  return hash(values, 16);
}
