// What the page has told its user since an action: it may say why a step has failed.
import { collapseSpaces } from '../../core/text.js';
import { selectAll } from './css.js';
import { visibleText } from './text.js';
import { parentOf, textNodesUnder } from './tree.js';
import { isVisible } from './visibility/visibility.js';
import { changeOf } from './work/changes.js';
import { hasHadInput, native } from './work/jobs.js';

const NOTICE = [
  '[role=alert], [role=alertdialog], [role=status], [aria-live=polite], [aria-live=assertive]',
  ...['toast', 'snackbar', 'notification', 'alert', 'flash', 'error', 'invalid-feedback'].map(
    (name) => `[class*=${name} i]`,
  ),
].join(', ');
const LONGEST_NOTICE = 400;
const MOST_KEPT = 10;
/** More new text than this is a new view, not a notice. */
const MOST_PLAIN_PARTS = 3;

/** A toast has left by the time that a check gives up. */
const shown: { at: number; text: string }[] = [];
const changed = new Set<Element>();
let beforeInput = new Set<string>();

function textsOf(notices: Element[]): string[] {
  return notices
    .filter((notice) => notice.textContent.length <= LONGEST_NOTICE && isVisible(notice))
    .map((notice) => collapseSpaces(visibleText(notice)))
    .filter(Boolean);
}

function keepChanged(): void {
  const notices = [...changed].flatMap(
    (element) => element.closest(NOTICE) ?? [...element.querySelectorAll(NOTICE)],
  );
  changed.clear();
  for (const text of textsOf([...new Set(notices)]))
    if (shown.push({ at: native.now(), text }) > MOST_KEPT) shown.shift();
}

export function watchNotices(): void {
  new MutationObserver((records) => {
    if (!hasHadInput()) return;
    // A toast fades in.
    if (changed.size === 0) native.setTimeout(keepChanged, 300);
    for (const { target, addedNodes } of records)
      for (const node of addedNodes.length > 0 ? addedNodes : [target]) {
        const element = node instanceof Element ? node : parentOf(node);
        if (element && (addedNodes.length > 0 || node !== element)) changed.add(element);
      }
  }).observe(document, { subtree: true, childList: true, characterData: true });
  const onInput = () => (beforeInput = new Set(textsOf([...document.querySelectorAll(NOTICE)])));
  window.addEventListener('pointerdown', onInput, true);
}

/** The latest notice that has come up since then. */
export function noticeSince(since: number): string | undefined {
  keepChanged();
  const isNew = (element: Element) => changeOf(element, since).age !== 'old';
  const standing = textsOf(selectAll(document, NOTICE)).find((text) => !beforeInput.has(text));
  const marked = shown.findLast(({ at }) => at >= since)?.text ?? standing;
  if (marked || !hasHadInput()) return marked;
  const leaves = textNodesUnder(document.body ?? document).flatMap((node) => parentOf(node) ?? []);
  const plain = textsOf([...new Set(leaves)].filter((leaf) => leaf.childElementCount === 0 && isNew(leaf)));
  return plain.length > 0 && plain.length <= MOST_PLAIN_PARTS ? plain.join(' ') : undefined;
}

export function isInNotice(element: Element): boolean {
  return (element.closest(NOTICE)?.textContent.length ?? Number.POSITIVE_INFINITY) <= LONGEST_NOTICE;
}

/** A toast stops its clock while the pointer rests on it. */
export function isNoticeHovered(): boolean {
  const hovered = [...document.querySelectorAll(':hover')].at(-1);
  return hovered !== undefined && isInNotice(hovered);
}
