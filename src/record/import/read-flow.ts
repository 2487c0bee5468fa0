// Reads the JSON that Chrome DevTools Recorder exports.
import { messageOf, UsageError } from '../../core/errors.js';
import { isRecord, type Json } from '../../core/json.js';

export interface FlowStep {
  type: string;
  /** `main`, or the address of another tab. */
  target?: string;
  selectors?: (string | string[])[];
  assertedEvents?: { url?: string }[];
  timeout?: number;
  url?: string;
  value?: string;
  key?: string;
  button?: string;
  width?: number;
  height?: number;
  count?: number;
  operator?: string;
  visible?: boolean;
  attributes?: Json;
  properties?: Json;
  expression?: string;
  name?: string;
  offsetX?: number;
  offsetY?: number;
}

export interface Flow {
  title?: string;
  timeout?: number;
  steps: FlowStep[];
}

const isText = (value: unknown) => typeof value === 'string';
const isNumber = (value: unknown) => typeof value === 'number' && value >= 0;
const isSelector = (value: unknown) => [value].flat().every(isText);

const KEYS: Record<string, [test: (value: unknown) => boolean, what: string]> = {
  ...Object.fromEntries(
    ['type', 'target', 'url', 'value', 'key', 'button', 'operator', 'expression', 'name'].map((key) => [
      key,
      [isText, 'text'],
    ]),
  ),
  ...Object.fromEntries(['timeout', 'width', 'height', 'count'].map((key) => [key, [isNumber, 'a number']])),
  selectors: [
    (value) => Array.isArray(value) && value.length > 0 && value.every(isSelector),
    'a list of selectors',
  ],
  assertedEvents: [(value) => Array.isArray(value) && value.every(isRecord), 'a list of events'],
};

const REQUIRED = new Map(
  Object.entries({
    navigate: ['url'],
    click: ['selectors'],
    doubleClick: ['selectors'],
    hover: ['selectors'],
    change: ['selectors', 'value'],
    waitForElement: ['selectors'],
    keyDown: ['key'],
    keyUp: ['key'],
    setViewport: ['width', 'height'],
  }),
);

function mistakeIn(step: Json): string | undefined {
  if (!isRecord(step)) return 'is not an object';
  const missing = ['type', ...(REQUIRED.get(String(step.type)) ?? [])].find((key) => step[key] === undefined);
  if (missing) return `has no "${missing}"`;
  const [key, [, what] = []] =
    Object.entries(KEYS).find(([name, [test]]) => step[name] !== undefined && !test(step[name])) ?? [];
  return key && `has a "${key}" that is not ${what}`;
}

export function readFlow(text: string, file: string): Flow {
  const advice = 'In DevTools, export the recording as JSON.';
  let flow: Json;
  try {
    flow = JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file, which holds passwords.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? ` (line ${text.slice(0, Number(position)).split('\n').length})` : '';
    throw new UsageError(`${file} is not JSON, or is cut short${where}. ${advice}`);
  }
  if (!isRecord(flow) || !Array.isArray(flow.steps))
    throw new UsageError(`${file} has no list of "steps", so it is not a recording. ${advice}`);
  const problems = flow.steps.flatMap((step, index) => {
    const mistake = mistakeIn(step);
    return mistake ? { message: `Step ${index + 1} of ${file} ${mistake}.` } : [];
  });
  if (problems.length > 0) throw new UsageError(problems);
  if (flow.steps.length === 0) throw new UsageError(`${file} has no steps.`);
  const { title, timeout, steps } = flow;
  return {
    title: isText(title) ? String(title) : undefined,
    timeout: isNumber(timeout) ? Number(timeout) : undefined,
    steps: steps as unknown as FlowStep[],
  };
}
