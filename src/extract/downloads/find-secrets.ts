import { isUtf8 } from 'node:buffer';
import { gunzipSync } from 'node:zlib';

const MAX_BYTES = 50 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;
const OVERLAP_BYTES = 2 ** 15;
const MAX_DEPTH = 3;
const UNSUPPORTED_ARCHIVE = /^(377abcaf|52617221|425a68|fd377a58|28b52ffd)/;

/** Whether the file holds a secret, packed or not. Undefined for one that cannot be looked through. */
export async function holdsSecret(
  content: Buffer,
  isSecret: (text: string) => boolean,
  depth = 0,
): Promise<boolean | undefined> {
  if (content.length > MAX_BYTES || depth > MAX_DEPTH) return undefined;
  for (const text of textsIn(content)) if (isSecret(text)) return true;
  const parts = await unpack(content).catch(() => undefined);
  let isKnown = parts !== undefined;
  for (const part of parts ?? []) {
    const holds = await holdsSecret(Buffer.from(part), isSecret, depth + 1);
    if (holds) return true;
    isKnown &&= holds === false;
  }
  return isKnown ? false : undefined;
}

/** In chunks, since looking through text takes many times its size in memory. */
function* textsIn(content: Buffer): Generator<string> {
  const isText = isUtf8(content) && !content.includes(0);
  for (let from = 0; from < content.length; from += CHUNK_BYTES) {
    const bytes = content.subarray(from, from + CHUNK_BYTES + OVERLAP_BYTES);
    if (isText) yield bytes.toString();
    else {
      yield (bytes.toString().match(/[^\p{Cc}\ufffd]{4,}/gu) ?? []).join('\n');
      // Without its zero bytes, UTF-16 in either order reads as Latin-1.
      const latin = bytes.toString('latin1').replaceAll('\0', '');
      yield (latin.match(/[ -~\xa0-\xff]{4,}/g) ?? []).filter(isWordy).join('\n');
    }
  }
}

/** Compressed bytes read as Latin-1 too, but not with so few accents. */
const isWordy = (run: string) => /[ -~]{4}/.test(run);

async function unpack(content: Buffer): Promise<Uint8Array[] | undefined> {
  const signature = content.toString('hex', 0, 4);
  if (UNSUPPORTED_ARCHIVE.test(signature)) return undefined;
  if (signature.startsWith('1f8b')) return [gunzipSync(content, { maxOutputLength: MAX_BYTES })];
  if (signature !== '504b0304') return [];
  const { unzipSync } = await import('fflate');
  let size = 0;
  const parts = unzipSync(content, {
    filter({ originalSize }) {
      size += originalSize;
      return size <= MAX_BYTES;
    },
  });
  return size <= MAX_BYTES ? Object.values(parts) : undefined;
}
