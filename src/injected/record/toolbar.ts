// The recorder's buttons, and the outline of what is pointed at. Their labels are drawn by a style,
// so they are never part of the page's text.
import type { PickMode } from '../../core/recording.js';
import { send, state } from './channel.js';

const STYLE = `
:host { all: initial !important; }
[hidden] { display: none !important; }
[aria-label]::after { content: attr(aria-label); }
[data-icon]::after { content: attr(data-icon); }
.bar::after { content: none; }
[popover] { margin: 0; position: fixed; box-sizing: border-box; }
.bar { inset: auto 8px 8px auto; max-width: 340px; padding: 6px; border: 0; border-radius: 8px; background: #1f2430;
  color: #fff; font: 12px/1.4 system-ui, sans-serif; box-shadow: 0 2px 10px #0006; }
.bar.left { inset: auto auto 8px 8px; }
p { margin: 0 2px 4px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
p::before { content: "● "; color: #ff6b6b; }
button { margin: 0 2px; padding: 3px 7px; border: 0; border-radius: 5px; background: #3b4354; color: inherit; font: inherit; cursor: pointer; }
button[data-on] { background: #2563eb; }
.outline { inset: auto; padding: 0; border: 2px solid #2563eb; background: #2563eb22; pointer-events: none; }`;

const PICKERS: Record<PickMode, string> = { check: 'Add check', field: 'Add field', list: 'Add list' };
export const MOUSE_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'contextmenu',
];

const make = (tag: string, properties: object) => Object.assign(document.createElement(tag), properties);

const host = make('taskrun-toolbar', {});
const bar = make('div', {
  className: 'bar',
  popover: 'manual',
  role: 'toolbar',
  ariaLabel: 'taskrun recorder',
});
const status = make('p', {});
const outline = make('div', { className: 'outline', popover: 'manual' });
const actions = new Map<Element, () => void>();

function addButton(ariaLabel: string, action: () => void, icon?: string): void {
  const button = bar.appendChild(make('button', { ariaLabel, title: ariaLabel }));
  if (icon) button.dataset.icon = icon;
  actions.set(button, action);
}

/** The page's own code would find the toolbar's buttons beside the page's. */
export function withoutToolbar<T>(work: () => T): T {
  const wasHidden = bar.hidden;
  bar.hidden = true;
  try {
    return work();
  } finally {
    bar.hidden = wasHidden;
  }
}

export function drawToolbar(hint = state.status): void {
  if (!document.body) return;
  if (!host.isConnected) document.documentElement.append(host);
  if (window !== window.top) return;
  status.ariaLabel = hint;
  for (const button of actions.keys())
    button.toggleAttribute('data-on', state.mode !== undefined && button.ariaLabel === PICKERS[state.mode]);
  // Shown again, it comes over a dialog that has opened since.
  bar.togglePopover(false);
  bar.togglePopover(true);
}

export function drawOutline(element?: Element): void {
  if (!host.isConnected) return;
  outline.togglePopover(element !== undefined);
  const { left, top, width, height } = element?.getBoundingClientRect() ?? new DOMRect();
  Object.assign(outline.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
}

/** By position, because a modal dialog makes everything else inert. */
function isAt(element: Element, { clientX: x, clientY: y }: MouseEvent): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x > left && x < right && y > top && y < bottom;
}

/** It must listen first: the page and the recorder hear nothing of a click on the toolbar. */
export function addToolbar(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  Object.assign(host.attachShadow({ mode: 'open' }), { adoptedStyleSheets: [sheet] }).append(outline, bar);
  bar.append(status);
  for (const mode of Object.keys(PICKERS) as PickMode[])
    addButton(PICKERS[mode], () => {
      state.mode = state.mode === mode ? undefined : mode;
      send({ type: 'mode', mode: state.mode });
    });
  addButton('Forget the last step', () => send({ type: 'undo' }), '↶');
  addButton('Move the toolbar', () => bar.classList.toggle('left'), '⇄');
  addButton('Finish', () => send({ type: 'finish' }));
  const onMouse = (event: Event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent) || !isAt(bar, event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === 'pointerup') for (const [button, act] of actions) if (isAt(button, event)) act();
  };
  for (const type of MOUSE_EVENTS) window.addEventListener(type, onMouse, true);
}
