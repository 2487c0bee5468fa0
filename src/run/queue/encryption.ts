// A job's input may hold secret columns and private files. Redis stores and logs its data, so it is encrypted.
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

export type Encrypted = Record<'key' | 'nonce' | 'body' | 'tag', Buffer>;

export function encrypt(value: unknown, publicKey: string): Encrypted {
  const [key, nonce] = [randomBytes(32), randomBytes(12)];
  const cipher = createCipheriv(CIPHER, key, nonce);
  const body = Buffer.concat([cipher.update(serialize(value)), cipher.final()]);
  return { key: publicEncrypt(publicKey, key), nonce, body, tag: cipher.getAuthTag() };
}

/** Its private key never leaves the process. */
export class Decrypter {
  private readonly keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
  readonly publicKey = this.keys.publicKey.export({ type: 'spki', format: 'pem' }).toString();

  decrypt<T>({ key, nonce, body, tag }: Encrypted): T {
    const secretKey = privateDecrypt(this.keys.privateKey, key);
    const decipher = createDecipheriv(CIPHER, secretKey, nonce).setAuthTag(tag);
    return deserialize(Buffer.concat([decipher.update(body), decipher.final()]));
  }
}
