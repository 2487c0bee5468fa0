const MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' };

/** The encoding that a byte-order mark at the start names. */
export function markedEncoding(bytes: Buffer): string | undefined {
  return MARKS[bytes.toString('hex', 0, 2)];
}

/** Undefined for bytes that are neither UTF-8 nor marked as UTF-16. */
export function decodeUnicode(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(markedEncoding(bytes), { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
