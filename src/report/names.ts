import { posix, relative, resolve, sep } from 'node:path';

export const RUN_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d{3})$/;

/** Makes names unique. Case is ignored, as it is by the file systems of Windows and macOS. */
export class UniqueNames {
  private readonly uses = new Map<string, number>();

  claim(name: string): string {
    const key = name.normalize().toLowerCase();
    const uses = (this.uses.get(key) ?? 0) + 1;
    this.uses.set(key, uses);
    return uses === 1 ? name : this.claim(`${name} (${uses})`);
  }
}

/** A spec's path without its extension, as a relative path that cannot lead out of a folder. */
export function specStem(spec: string): string {
  return spec
    .slice(0, spec.length - posix.extname(spec).length)
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .map((part) => (part === '..' ? '_up' : part.replace(/[<>:"\\|?*\p{Cc}]/gu, '_')))
    .join('/');
}

/** Relative to the working folder, where CI servers look, if the file is inside it. Otherwise absolute. */
export function shortPath(path: string): string {
  const near = relative('.', path);
  return (near.startsWith('..') ? resolve(path) : near).replaceAll(sep, '/');
}
