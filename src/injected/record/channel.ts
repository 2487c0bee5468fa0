// Sends notes to Node in order, and keeps the decisions that wait for the page's reaction.
import {
  RECORDER_BINDING,
  type RecordedStep,
  type RecorderNote,
  type RecorderState,
} from '../../core/recording.js';
import { INPUT_EFFECT_MS } from '../../core/waits/recording.js';
import { native } from '../activity/jobs.js';
import { documentId } from '../refs.js';

const unsent: RecorderNote[] = [];
const undecided = new Set<(isLast: boolean) => boolean>();
let count = 0;

export const state: RecorderState = { status: '', typed: [] };

/** Notes wait in a new tab until Node has connected to it. */
export function send(...notes: RecorderNote[]): void {
  unsent.push(...notes);
  const binding = Reflect.get(window, RECORDER_BINDING) as ((text: string) => Promise<void>) | undefined;
  if (binding) for (const note of unsent.splice(0)) binding(JSON.stringify(note)).catch(() => {});
}

export function newStep(step: Omit<RecordedStep, 'id' | 'at'>): RecordedStep {
  return { ...step, id: `${documentId}-${++count}`, at: native.now() };
}

export function record(step: RecordedStep): RecordedStep {
  send({ type: 'step', step });
  return step;
}

/** Asks `decide` until it returns true. The last time is before the next input, so steps stay in order. */
export function later(decide: (isLast: boolean) => boolean): void {
  const until = native.now() + INPUT_EFFECT_MS.most;
  const ask = () => {
    if (!undecided.has(decide)) return;
    const isLast = native.now() >= until;
    if (decide(isLast) || isLast) undecided.delete(decide);
    else native.setTimeout(ask, INPUT_EFFECT_MS.poll);
  };
  undecided.add(decide);
  native.setTimeout(ask, INPUT_EFFECT_MS.poll);
}

export function decideNow(): void {
  for (const decide of undecided) {
    undecided.delete(decide);
    decide(true);
  }
}

/** Listens before the page does. */
export function listen<K extends keyof WindowEventMap>(
  type: K,
  listener: (event: WindowEventMap[K], hit: Element) => void,
): void {
  const onEvent = (event: WindowEventMap[K]) => {
    const hit = event.composedPath().find((each) => each instanceof Element);
    if (hit) listener(event, hit);
  };
  window.addEventListener(type, onEvent, true);
}
