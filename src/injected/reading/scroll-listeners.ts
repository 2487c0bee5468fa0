// What the page listens to, where that may bring more rows.
import { intercept } from '../activity/jobs.js';

const listening = { wheel: new WeakSet<object>(), scroll: new WeakSet<object>() };
let observesSight = false;

export function watchScrollWatchers(): void {
  intercept(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    const type = args[0] === 'mousewheel' ? 'wheel' : args[0];
    if (type === 'wheel' || type === 'scroll') listening[type].add(target ?? window);
    return proceed(args);
  });
  intercept(IntersectionObserver.prototype, 'observe', (proceed, args) => {
    observesSight = true;
    return proceed(args);
  });
}

export function listensFor(type: 'wheel' | 'scroll', target: EventTarget): boolean {
  return listening[type].has(target) || Boolean((target as HTMLElement)[`on${type}`]);
}

/** Whether the page would notice that this pane had been scrolled. */
export function noticesScrolling(pane: Element): boolean {
  const targets = pane === document.scrollingElement ? [window, document] : [pane];
  return observesSight || targets.some((target) => listensFor('scroll', target));
}
