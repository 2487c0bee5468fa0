import { expect, test } from 'vitest';
import { generatorFor } from '../../src/controls/totp.js';

// The keys and the codes at 59 s are from RFC 6238.
const KEY = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

test.each([
  [`otpauth://totp/?secret=${KEY}`, '287082'],
  [`otpauth://totp?secret=${KEY}&`, '287082'],
  [`otpauth://totp/100% Shop #2?:ann?issuer=Smith & Sons&secret=${KEY}`, '287082'],
  [`otpauth://totp/a?secret=${KEY}&amp;digits=8`, '94287082'],
  [`OTPAUTH://TOTP/a?Secret=${KEY.replaceAll('Q', 'Q%20')}%3D&algorithm=&period=`, '287082'],
  [`otpauth://totp/a?secret=${KEY}&algorithm=HmacSHA1&image=https://shop.example/a.png?v=2`, '287082'],
  [`otpauth://totp/a?secret=${KEY}${KEY.slice(0, 19)}A&algorithm=SHA-256&digits=8`, '46119246'],
  [`otpauth://hotp/a?secret=${KEY}&counter=1`, undefined],
  [`otpauth://totp/a?secret=${KEY}&algorithm=MD5`, undefined],
  [`otpauth://totp/a?secret=${KEY}&period=0`, undefined],
  [`otpauth://totp/a?secret=${KEY}&digits=many`, undefined],
  ['otpauth://totp/a?issuer=Shop', undefined],
])('%s gives %s', async (address, code) => {
  expect((await generatorFor(address))?.generate({ timestamp: 59_000 })).toBe(code);
});
