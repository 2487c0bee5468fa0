import { withoutFragment } from '../core/addresses.js';
import { isInNotice } from './notices.js';

/** Whether a click on it would load another document in this tab. A toast's link goes with its toast. */
export function leadsAway(element: Element): boolean {
  const control = element.closest('a[href], button, input');
  if (!control || isInNotice(control)) return false;
  if (control instanceof HTMLAnchorElement) {
    const [there, here] = [control.href, location.href].map(withoutFragment);
    const staysHere = /^_blank$/i.test(control.target) || control.hasAttribute('download');
    return /^https?:/.test(control.href) && !staysHere && (there !== here || !control.href.includes('#'));
  }
  const { type, form } = control as HTMLButtonElement;
  return type === 'submit' && form?.matches('[action], [method]:not([method=dialog i])') === true;
}

const { pushState } = History.prototype;

/** Changes the URL with no event, and without calling a router that has replaced `pushState`. */
export function setAddress(url: string): void {
  if (new URL(url).href !== location.href) pushState.call(history, null, '', url);
}
