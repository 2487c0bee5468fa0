import type { TOTP } from 'otpauth';
import { TaskError } from '../../core/errors.js';
import type { StepContext } from '../definition.js';

/** Time enough to type the code and send it. */
const LEAST_LIFE_MS = 5000;

async function generatorFor(seed: string): Promise<TOTP | undefined> {
  const { TOTP, URI } = await import('otpauth');
  try {
    const parsed = /^otpauth:/i.test(seed)
      ? URI.parse(seed)
      : new TOTP({ secret: seed.replace(/[\s-]/g, '') });
    return parsed instanceof TOTP && parsed.secret.bytes.length > 0 ? parsed : undefined;
  } catch {
    // The library's message quotes the seed.
    return undefined;
  }
}

/** The code that an authenticator app would show. Both it and the seed are secrets from here on. */
export async function oneTimeCode(seed: string, context: StepContext): Promise<string> {
  context.keepSecret(seed);
  const generator = await generatorFor(seed.trim());
  if (!generator) {
    throw new TaskError(
      'BAD_VALUE',
      '"totp" takes the key that a site shows beside its QR code (letters, and the digits 2 to 7), or an otpauth://totp/ address.',
    );
  }
  context.keepSecret(generator.secret.base32);
  const period = generator.period * 1000;
  const now = Date.now();
  const left = period - (now % period);
  const wait = left < Math.min(LEAST_LIFE_MS, period / 2) ? left : 0;
  await context.deadline.sleep(wait);
  const code = generator.generate({ timestamp: now + wait });
  context.keepSecret(code);
  return code;
}
