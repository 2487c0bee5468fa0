import { stringify } from 'yaml';

export const UPLOAD = 'receipt.txt';

/** For each verb, its step and the value that the page then sends. */
export const ACTIONS = {
  click: { step: { click: 'Save' }, value: 'Oslo' },
  press: { step: { press: 'Enter', on: 'Place' }, value: 'Oslo' },
  fill: { step: { fill: 'Place', with: 'Bergen' }, value: 'Bergen' },
  select: { step: { select: 'Category', with: 'Travel' }, value: 'Travel' },
  check: { step: { check: 'Billable' }, value: 'true' },
  upload: { step: { upload: 'Receipt', with: UPLOAD }, value: UPLOAD },
  drag: { step: { drag: 'Book the train', to: '#done' }, value: 'done' },
  eval: { step: { eval: '() => { window.saveNote() }' }, value: 'Oslo' },
};

const SAVED = { see: 'Saved' };
const EDITOR = { see: 'Trip notes' };
const ARCHIVE = { see: 'Earlier trips' };

// No ending looks the record up again, so the requests are all that tells a lost write from a kept one.
const ENDINGS = {
  nothing: (action) => ({ steps: [action], accept: EDITOR }),
  accept: (action) => ({ steps: [action], accept: SAVED }),
  expect: (action) => ({ steps: [{ ...action, expect: SAVED }] }),
  wait: (action) => ({ steps: [action, { wait: SAVED }], accept: EDITOR }),
  'further steps': (action) => ({
    steps: [action, { fill: 'Filter', with: 'March' }, { click: 'Show details' }],
    accept: { see: 'Written by Ann' },
  }),
  'a further write': (action) => ({ steps: [action, { click: 'Pin' }], accept: { see: 'Pinned' } }),
  reload: (action) => ({ steps: [action, 'reload'], accept: EDITOR }),
  goto: (action, { archive }) => ({ steps: [action, { goto: archive }], accept: ARCHIVE }),
  'goto a hash': (action, { here }) => ({ steps: [action, { goto: `${here}#/list` }], accept: EDITOR }),
  'tab close': (action) => ({ steps: [action, { tab: 'close' }], accept: { see: 'Workspace' } }),
  extract: (action) => ({
    steps: [action],
    extract: { heading: { css: 'h1' } },
    accept: { field: 'heading', equals: 'Trip notes' },
  }),
  finally: (action, { archive }) => ({ steps: [action], accept: EDITOR, finally: [{ goto: archive }] }),
};

/** A task's spec. Its twin's differs only in the addresses. */
export function specOf(task, origins) {
  const address = (path) => `${origins.own}${path}?task=${task.id}`;
  const url = address(task.frame === 'main' ? '/editor' : '/workspace');
  const inPopup = task.frame === 'popup';
  const { steps, ...rest } = ENDINGS[task.ending](ACTIONS[task.verb].step, {
    here: inPopup ? address('/editor') : url,
    archive: address('/archive'),
  });
  const opening = [
    ...(inPopup ? [{ click: 'Open the editor' }, { tab: 'last' }] : []),
    // The other verbs wait for their target.
    ...(task.verb === 'eval' ? [{ wait: EDITOR }] : []),
  ];
  const limits = task.loss === 'never answered' ? { step: `${6000 + task.leadMs}ms` } : undefined;
  return stringify({ url, limits, steps: [...opening, ...steps], ...rest }, { aliasDuplicateObjects: false });
}
