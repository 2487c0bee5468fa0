// Finds what has to be hovered over before an element can be seen.
import { HOVER_OPENS_MS } from '../../core/waits/recording.js';
import { lastResponseAt, native } from '../activity/jobs.js';
import { encloses, lineage } from '../dom/tree.js';
import { listen } from './channel.js';
import { surfaceAt } from './surface.js';

const SHOWS = ['display', 'visibility'];

const triggers = new WeakMap<Node, Element>();
let entered: { element: Element; at: number } | undefined;
let inputAt = 0;

export function watchHovering(): void {
  listen('pointerover', (_, element) => (entered = { element, at: native.now() }));
  for (const type of ['pointerdown', 'pointerup', 'keydown'] as const)
    listen(type, () => {
      inputAt = native.now();
      entered = undefined;
    });
  const observer = new MutationObserver((records) => {
    const since = native.now() - HOVER_OPENS_MS;
    const trigger = entered && entered.at > Math.max(since, inputAt, lastResponseAt()) && entered.element;
    for (const { type, target, addedNodes } of records)
      for (const node of type === 'childList' ? addedNodes : [target])
        if (inputAt > since || lastResponseAt() > since) triggers.delete(node);
        else if (trigger && node instanceof Element && !encloses(node, trigger)) triggers.set(node, trigger);
  });
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ['class', 'style', 'hidden'],
  });
}

function rulesOf(holder: CSSStyleSheet | CSSGroupingRule): CSSStyleRule[] {
  try {
    return [...holder.cssRules].flatMap((rule) =>
      rule instanceof CSSStyleRule ? rule : rule instanceof CSSGroupingRule ? rulesOf(rule) : [],
    );
  } catch {
    // Another site's style sheet cannot be read.
    return [];
  }
}

/** By a rule such as `.menu:hover ul { display: block }`. */
function byStyle(element: Element): Element | undefined {
  const layers = [...lineage(element)];
  for (const { selectorText, style } of [...document.styleSheets].flatMap(rulesOf)) {
    if (!/:hover[\s>]+[^,]/.test(selectorText) || !SHOWS.some((name) => style.getPropertyValue(name)))
      continue;
    const shown = layers.find((each) => each.matches(selectorText));
    const hovered = selectorText.split(',').flatMap((part) => /^[^()]*?:hover(?=[\s>])/.exec(part) ?? []);
    const trigger = hovered.length > 0 && shown?.parentElement?.closest(hovered.join());
    if (trigger) return [...trigger.children].find((child) => !encloses(child, element)) ?? trigger;
  }
  return undefined;
}

export function hoverTriggerOf(element: Element): Element | undefined {
  const floating = [...lineage(element)].find(
    (each) => triggers.has(each) && /absolute|fixed/.test(getComputedStyle(each).position),
  );
  const trigger = byStyle(element) ?? (floating && triggers.get(floating));
  return trigger?.isConnected ? surfaceAt(trigger) : undefined;
}
