import type { Step } from '../core/spec.js';
import type { Behaviour, StepDefinition } from './definition.js';
import { accept } from './verbs/accept.js';
import { check, uncheck } from './verbs/check.js';
import { click } from './verbs/click.js';
import { clipboard } from './verbs/clipboard.js';
import { doStep } from './verbs/do.js';
import { download } from './verbs/download.js';
import { drag } from './verbs/drag.js';
import { evaluate } from './verbs/eval.js';
import { expect, verify } from './verbs/expect.js';
import { extract } from './verbs/extract.js';
import { fill } from './verbs/fill.js';
import { forEach } from './verbs/for-each.js';
import { goto } from './verbs/goto.js';
import { back, reload } from './verbs/history.js';
import { hover } from './verbs/hover.js';
import { pause } from './verbs/pause.js';
import { press } from './verbs/press.js';
import { repeat } from './verbs/repeat.js';
import { screenshot } from './verbs/screenshot.js';
import { scroll } from './verbs/scroll.js';
import { search } from './verbs/search.js';
import { select } from './verbs/select.js';
import { session } from './verbs/session.js';
import { tab } from './verbs/tab.js';
import { upload } from './verbs/upload.js';
import { use } from './verbs/use.js';
import { wait } from './verbs/wait.js';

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

export function behaviourOf({ verb }: Step): Behaviour {
  const behaviour = verb === 'accept' ? accept : STEPS.find(({ key }) => key === verb);
  if (!behaviour) throw new Error(`There is no verb called ${verb}.`);
  return behaviour;
}
