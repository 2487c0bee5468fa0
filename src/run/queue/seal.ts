// An order may hold secret columns and private files. Redis keeps and logs what it is given, so it gets them sealed.
import {
  createCipheriv,
  createDecipheriv,
  generateKeyPairSync,
  privateDecrypt,
  publicEncrypt,
  randomBytes,
} from 'node:crypto';
import { deserialize, serialize } from 'node:v8';

const CIPHER = 'aes-256-gcm';

export type Sealed = Record<'key' | 'nonce' | 'body' | 'tag', Buffer>;

export function seal(value: unknown, publicKey: string): Sealed {
  const [key, nonce] = [randomBytes(32), randomBytes(12)];
  const cipher = createCipheriv(CIPHER, key, nonce);
  const body = Buffer.concat([cipher.update(serialize(value)), cipher.final()]);
  return { key: publicEncrypt(publicKey, key), nonce, body, tag: cipher.getAuthTag() };
}

/** Its private key never leaves the process. */
export class Opener {
  private readonly keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  readonly publicKey = this.keys.publicKey.export({ type: 'spki', format: 'pem' }).toString();

  open<T>({ key, nonce, body, tag }: Sealed): T {
    const decipher = createDecipheriv(CIPHER, privateDecrypt(this.keys.privateKey, key), nonce).setAuthTag(
      tag,
    );
    return deserialize(Buffer.concat([decipher.update(body), decipher.final()]));
  }
}
