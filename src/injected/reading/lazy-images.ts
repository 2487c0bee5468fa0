// Images that show a placeholder until they are scrolled to.
import { nextFrame } from '../activity/frames.js';
import { lineage } from '../dom/tree.js';
import { isInViewport } from '../visibility/visibility.js';
import { noticesScrolling } from './virtual-list.js';

const ADDRESS_HOLDERS = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy'];
const SET_HOLDERS = ['data-srcset', 'data-lazy-srcset', 'srcset'];
/** Only a reason to look: what the image does in sight decides. */
const HINT = /placeholder|blank|spacer|lazy|loading/i;
/** Smaller images are icons, which are often inline or repeated. */
const SMALLEST_PICTURE = 32;

const srcOf = (image: Element) => image.getAttribute('src')?.trim() ?? '';

/** The address that waits in another attribute. Of a set, it is the widest. */
function waitingAddress(image: Element, setHolders = SET_HOLDERS): string | undefined {
  const valueIn = (names: string[]) => names.map((name) => image.getAttribute(name)?.trim()).find(Boolean);
  const set = [...(valueIn(setHolders) ?? '').matchAll(/([^\s,]\S*[^\s,])(?:\s+([\d.]+)[wx])?/g)];
  const [widest] = set.sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1));
  return valueIn(ADDRESS_HOLDERS) ?? widest?.[1];
}

/** Kept for one call from Node, which reads many images. */
const uses = new Map<string, number>();

function isShared(image: Element): boolean {
  if (uses.size === 0) {
    queueMicrotask(() => uses.clear());
    for (const each of document.images) uses.set(srcOf(each), (uses.get(srcOf(each)) ?? 0) + 1);
  }
  return (uses.get(srcOf(image)) ?? 0) > 1;
}

const isBlank = (image: HTMLImageElement) =>
  /^(data:|about:|#?$)/.test(srcOf(image)) || image.naturalWidth === 1;

/** Images that were read with this `src`, and may get another address when they come into sight. */
const doubtful = new Map<HTMLImageElement, string>();
/** Addresses that stayed when their image came into sight. */
const real = new Set<string>();

function mayChange(image: HTMLImageElement): boolean {
  if (real.has(srcOf(image)) || isInViewport(image)) return false;
  if (
    (isBlank(image) && image.naturalWidth <= 1) ||
    HINT.test(`${srcOf(image).slice(-80)} ${image.className}`)
  )
    return true;
  const waiting = waitingAddress(image, ['data-srcset']);
  if (waiting) return waiting !== srcOf(image);
  const isStretched = image.naturalWidth > 0 && image.naturalWidth < image.width / 3;
  return image.width >= SMALLEST_PICTURE && (isStretched || isBlank(image) || isShared(image));
}

/** The `src` that the image has, or will have once it is scrolled to. */
export function imageAddress(image: HTMLImageElement): string | null {
  const isPlaceholder = isBlank(image) || (image.hasAttribute('data-src') && isShared(image));
  const waiting = isPlaceholder ? waitingAddress(image) : undefined;
  if (waiting) return waiting;
  if (mayChange(image)) doubtful.set(image, srcOf(image));
  return image.getAttribute('src');
}

let shown: { image: HTMLImageElement; src: string } | undefined;
const scrolled = new Map<Element, ScrollToOptions>();

/** Scrolls to the next image in doubt. When none is left, it scrolls back and gives false. */
export async function showLazyImage(): Promise<boolean> {
  if (shown && srcOf(shown.image) === shown.src) real.add(shown.src);
  shown = undefined;
  for (const [image, src] of doubtful) {
    doubtful.delete(image);
    const boxes = [...lineage(image)];
    if (srcOf(image) !== src || real.has(src) || !image.checkVisibility() || !boxes.some(noticesScrolling))
      continue;
    for (const box of boxes)
      if (!scrolled.has(box)) scrolled.set(box, { top: box.scrollTop, left: box.scrollLeft });
    shown = { image, src };
    image.scrollIntoView({ block: 'start', inline: 'nearest', behavior: 'instant' });
    // The page hears of it in the first frame, and acts by the second.
    await nextFrame();
    await nextFrame();
    return true;
  }
  for (const [box, place] of scrolled) box.scrollTo({ ...place, behavior: 'instant' });
  scrolled.clear();
  return false;
}
