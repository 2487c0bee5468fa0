import { createHash } from 'node:crypto';

/** Draws that depend on nothing but these keys, so that one pair of a large run can be made again alone. */
export function seeded(...keys) {
  let drawn = 0;
  const between = (least, most) => {
    const digest = createHash('sha256')
      .update(`${keys.join('/')}/${drawn++}`)
      .digest();
    return least + (digest.readUInt32BE() % (most - least + 1));
  };
  return { between, pick: (options) => options[between(0, options.length - 1)] };
}
