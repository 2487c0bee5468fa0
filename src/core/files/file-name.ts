import { format, parse } from 'node:path';
import { extname } from 'node:path/posix';

const LONGEST_STEM = 50;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;

/** A name that stays in its folder and is legal on every system, with the ending that it had. */
export function safeFileName(name: string): string {
  const plain = name
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N} .()+,_-]+/gu, '_')
    .replace(/^[. _-]+|[. ]+$/g, '');
  const ending = extname(plain).length <= 10 ? extname(plain) : '';
  const start = [...plain.slice(0, plain.length - ending.length)].slice(0, LONGEST_STEM).join('');
  const stem = start.replace(/[. ]+$/, '') || 'file';
  return `${DEVICE.test(stem) ? '_' : ''}${stem}${ending}`;
}

/** `NAME.lock.json` for `NAME.yaml`. */
export function lockBeside(specFile: string): string {
  const { dir, name } = parse(specFile);
  return format({ dir, name, ext: '.lock.json' });
}
