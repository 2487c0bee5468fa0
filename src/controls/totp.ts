import type { TOTP } from 'otpauth';
import { TaskError } from '../core/errors.js';
import { MIN_TOTP_LIFE_MS } from '../core/waits/steps.js';
import type { StepContext } from '../steps/context.js';

/**
 * Reads only the settings that affect the code. Sites leave labels empty or unescaped, and write `&amp;`, all of which
 * authenticator apps take and the library's own parser refuses.
 */
function settingsIn(address: string) {
  const query = new URLSearchParams(address.toLowerCase().replace(/&amp;|[?#]/g, '&'));
  const count = (name: string) => (query.get(name) ? Number(query.get(name)) : undefined);
  return {
    secret: query.get('secret') ?? '',
    algorithm: query.get('algorithm')?.replace(/^hmac-?/, '') || undefined,
    digits: count('digits'),
    period: count('period'),
  };
}

export async function generatorFor(seed: string): Promise<TOTP | undefined> {
  const { TOTP } = await import('otpauth');
  const { secret, ...settings } = /^otpauth:\/\/totp\b/i.test(seed) ? settingsIn(seed) : { secret: seed };
  try {
    const generator = new TOTP({ ...settings, secret: secret.replace(/[\s-]/g, '') });
    const counts = [generator.secret.bytes.length, generator.digits, generator.period];
    return counts.every((count) => Number.isInteger(count) && count > 0) ? generator : undefined;
  } catch {
    // The library's message quotes the seed.
    return undefined;
  }
}

/** The code that an authenticator app would show. Both it and the seed are secrets from here on. */
export async function oneTimeCode(
  seed: string,
  context: Pick<StepContext, 'secrets' | 'deadline'>,
): Promise<string> {
  context.secrets.add(seed);
  const generator = await generatorFor(seed.trim());
  if (!generator) {
    throw new TaskError(
      'BAD_VALUE',
      '"totp" takes the key that a site shows beside its QR code (letters, and the digits 2 to 7), or an otpauth://totp/ address.',
    );
  }
  context.secrets.add(generator.secret.base32);
  const period = generator.period * 1000;
  const now = Date.now();
  const left = period - (now % period);
  const wait = left < Math.min(MIN_TOTP_LIFE_MS, period / 2) ? left : 0;
  await context.deadline.sleep(wait);
  const code = generator.generate({ timestamp: now + wait });
  context.secrets.add(code);
  return code;
}
