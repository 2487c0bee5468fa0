// The healing strategy that needs no model: a fingerprint match.
import { PageElement } from '../../browser/page/element.js';
import { unlessGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import type { Fingerprint } from '../../core/fingerprint.js';
import { quoted } from '../../core/text.js';
import { choose, type Wanted } from '../../lock/index.js';
import type { Search } from '../find-element.js';
import type { Chosen, NoMatch } from './context.js';

const MAX_LISTED = 5;

export function describeFingerprint({ kind, names, classes, row, heading }: Fingerprint): string {
  const name = names?.[0] ? quoted(names[0], 60) : classes?.[0] && `.${classes[0]}`;
  const place = row ? `beside ${quoted(row.join(', '), 60)}` : heading && `under ${quoted(heading, 60)}`;
  return [kind === 'submit' ? 'button' : kind === 'other' ? 'text' : kind, name, place]
    .filter(Boolean)
    .join(' ');
}

export async function healByFingerprint(
  wanted: Wanted,
  { tab, intent, deadline }: Search,
): Promise<Chosen | NoMatch> {
  const perFrame = (await tab.frames(deadline)).map(async (frame) => {
    const snapshots = await unlessGone(
      callFrame(frame, deadline, 'snapshotCandidates', intent, wanted.print.names ?? []),
    );
    return (snapshots ?? []).map((each) => ({ ...each, element: new PageElement(frame, each.ref) }));
  });
  const { winner, tied, refused } = choose(wanted, (await Promise.all(perFrame)).flat());
  if (winner) {
    const { element } = winner;
    const snapshot = await element.call(deadline, 'snapshot');
    return { element, snapshot, by: 'fingerprint', isLockable: true };
  }

  const listed =
    tied.length > 0 ? tied.map((snapshot) => ({ snapshot, why: 'it is one of several that fit' })) : refused;
  const lines = listed
    .slice(0, MAX_LISTED)
    .map(
      async ({ snapshot, why }) =>
        `  ${(await unlessGone(snapshot.element.call(deadline, 'describe'))) ?? '(gone)'}: ${why}`,
    );
  const more = listed.length > MAX_LISTED ? [`  and ${listed.length - MAX_LISTED} more`] : [];
  const headline = `Not healed: it was the ${describeFingerprint(wanted.print)}, and nothing here is clearly that.`;
  return { why: [headline, ...(await Promise.all(lines)), ...more], isFinal: tied.length > 0 };
}
