import { stringify } from 'yaml';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { type Intent, writeTarget } from '../core/target.js';
import { generateTarget } from '../locate/generate-target.js';
import { elementAtPoint } from '../locate/healing/by-screenshot.js';

/** The most particular use comes first: a field can be clicked too. */
const INTENTS: Intent[] = ['toggle', 'fill', 'select', 'click'];

/** Waits for the person to click an element, which the page does not notice. Gives its target as a line of YAML. */
export async function pickTarget(tab: Tab, newDeadline: () => Deadline): Promise<string> {
  const picked = await tab.page.pickLocator();
  const deadline = newDeadline();
  await picked.scrollIntoViewIfNeeded({ timeout: deadline.left });
  const box = await picked.boundingBox({ timeout: deadline.left });
  const middle = box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : undefined;
  for (const intent of INTENTS) {
    const element = await elementAtPoint(middle, { tab, intent, deadline });
    // Anything that reacts to a click may pass for a toggle.
    if (!element || (intent === 'toggle' && (await element.call(deadline, 'toggleState')) === undefined))
      continue;
    const { target, byPosition } = await generateTarget(
      element,
      tab,
      element.point ? 'read' : intent,
      deadline,
    );
    const entries = writeTarget(target);
    const yaml = stringify(entries.length === 1 ? entries[0] : entries, {
      collectionStyle: 'flow',
      lineWidth: 0,
    });
    return yaml.trim() + (byPosition ? '  # only its position tells it from others like it' : '');
  }
  throw new TaskError('TARGET_NOT_FOUND', 'Nothing can be seen at that place any more.');
}
