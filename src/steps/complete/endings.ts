// A stream that is closed half-way looks finished, unless its site is known to end each one with a message.
import type { Delivery } from '../../browser/streams/traffic.js';
import type { Spec } from '../../core/spec.js';

/** For each spec of a run, the families of streams that have ended that way. */
const known = new WeakMap<Spec, Set<string>>();

export function withEndsOwed(deliveries: Delivery[], spec: Spec): Delivery[] {
  return deliveries.map((each) =>
    each.isStream && !each.hasEnd && known.get(spec)?.has(each.family) ? { ...each, owesEnd: true } : each,
  );
}

/** From an answer that was complete. Of a family that hands over from stream to stream, only the last has an end. */
export function learnEnds(deliveries: Delivery[], spec: Spec): void {
  const streams = deliveries.filter(({ isStream, isOpen }) => isStream && !isOpen);
  for (const { family } of streams) {
    if (streams.every((each) => each.family !== family || each.hasEnd))
      known.set(spec, new Set(known.get(spec)).add(family));
  }
}
