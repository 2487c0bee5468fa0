import { readdirSync, readFileSync } from 'node:fs';

const FENCED = /^ *```(\w*)\n(.*?)^ *```/gms;

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs').map((name) => `docs/${name}`),
].filter((path) => path.endsWith('.md'));

export const read = (page: string) => readFileSync(page, 'utf8');

export const proseOf = (page: string) => read(page).replace(FENCED, '');

export function blocksOf(page: string) {
  const text = read(page);
  return [...text.matchAll(FENCED)].map(({ 1: language, 2: code, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    language,
    code,
  }));
}
