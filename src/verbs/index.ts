import type { Step } from '../core/step.js';
import type { Behaviour, StepDefinition } from '../steps/definition.js';
import { check, uncheck } from './checkbox.js';
import { click } from './click.js';
import { clipboard } from './clipboard.js';
import { doStep } from './do.js';
import { download } from './download.js';
import { drag } from './drag.js';
import { evaluate } from './eval.js';
import { accept, expect, verify } from './expect.js';
import { extract } from './extract.js';
import { fill } from './fill.js';
import { forEach } from './for-each.js';
import { goto } from './goto.js';
import { back, reload } from './history.js';
import { hover } from './hover.js';
import { mock } from './mock.js';
import { pause } from './pause.js';
import { press } from './press.js';
import { repeat } from './repeat.js';
import { request } from './request.js';
import { screenshot } from './screenshot.js';
import { scroll } from './scroll.js';
import { search } from './search.js';
import { select } from './select.js';
import { session } from './session.js';
import { tab } from './tab.js';
import { upload } from './upload.js';
import { use } from './use.js';
import { wait } from './wait.js';

/** The verbs that a spec may use. */
export const STEPS: StepDefinition[] = [
  goto,
  back,
  reload,
  click,
  hover,
  fill,
  select,
  check,
  uncheck,
  upload,
  download,
  tab,
  clipboard,
  request,
  mock,
  evaluate,
  pause,
  search,
  drag,
  press,
  scroll,
  wait,
  screenshot,
  extract,
  expect,
  verify,
  doStep,
  forEach,
  repeat,
  use,
  session,
];

/** With `accept`, which ends every task and is not written as a step. */
export const VERBS_BY_NAME: ReadonlyMap<string, Behaviour> = new Map<string, Behaviour>([
  ...STEPS.map((verb) => [verb.key, verb] as const),
  ['accept', accept],
]);

export function behaviourOf({ verb }: Pick<Step, 'verb'>): Behaviour {
  const behaviour = VERBS_BY_NAME.get(verb);
  if (!behaviour) throw new Error(`There is no verb called ${verb}.`);
  return behaviour;
}
