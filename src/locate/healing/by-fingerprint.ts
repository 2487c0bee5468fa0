// The rung that needs no model: a fingerprint match.
import { PageElement } from '../../browser/page/element.js';
import { unlessGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import type { Fingerprint } from '../../core/fingerprint.js';
import { quoted } from '../../core/text.js';
import { choose, type Wanted } from '../../lock/index.js';
import type { Search } from '../locate.js';
import type { Abstention, Chosen } from './types.js';

const MOST_LISTED = 5;

export function describePrint({ kind, names, classes, row, heading }: Fingerprint): string {
  const name = names?.[0] ? quoted(names[0], 60) : classes?.[0] && `.${classes[0]}`;
  const place = row ? `beside ${quoted(row.join(', '), 60)}` : heading && `under ${quoted(heading, 60)}`;
  return [kind === 'submit' ? 'button' : kind === 'other' ? 'text' : kind, name, place]
    .filter(Boolean)
    .join(' ');
}

export async function healByFingerprint(
  wanted: Wanted,
  { tab, intent, deadline }: Search,
): Promise<Chosen | Abstention> {
  const perFrame = (await tab.frames(deadline)).map(async (frame) => {
    const snapshots = await unlessGone(
      callFrame(frame, deadline, 'snapshotCandidates', intent, wanted.print.names ?? []),
    );
    return (snapshots ?? []).map((snapshot) => ({
      ...snapshot,
      element: new PageElement(frame, snapshot.ref),
    }));
  });
  const { winner, tied, refused } = choose(wanted, (await Promise.all(perFrame)).flat());
  if (winner) {
    const { element } = winner;
    return {
      element,
      snapshot: await element.call(deadline, 'snapshot'),
      by: 'fingerprint',
      isLockable: true,
    };
  }

  const listed =
    tied.length > 0 ? tied.map((snapshot) => ({ snapshot, why: 'it is one of several that fit' })) : refused;
  const lines = listed
    .slice(0, MOST_LISTED)
    .map(
      async ({ snapshot, why }) =>
        `  ${(await unlessGone(snapshot.element.call(deadline, 'describe'))) ?? '(gone)'}: ${why}`,
    );
  const more = listed.length > MOST_LISTED ? [`  and ${listed.length - MOST_LISTED} more`] : [];
  const headline = `Not healed: it was the ${describePrint(wanted.print)}, and nothing here is clearly that.`;
  return { why: [headline, ...(await Promise.all(lines)), ...more], isFinal: tied.length > 0 };
}
