import { expect, test } from 'vitest';
import { linkKindOf } from '../../src/core/paging/address.js';
import { findPager, type Piece } from '../../src/core/paging/pager.js';
import { fc } from './support.js';

const text = (words: string): Piece => ({ kind: 'text', text: words });
const control = (name: string, isOn = true): Piece => ({ kind: isOn ? 'control' : 'off', text: name });

const place = fc
  .record({ size: fc.integer({ min: 2, max: 500 }), pages: fc.integer({ min: 1, max: 40 }), at: fc.nat() })
  .map(({ size, pages, at }) => ({ size, pages, page: (at % pages) + 1 }));
type Place = { size: number; pages: number; page: number };

const grouped = (count: number, locale: string) => count.toLocaleString(locale).replace(/\s/g, ' ');
const range =
  (to: string, of: string, locale: string) =>
  ({ size, pages, page }: Place) => {
    const [first, last, all] = [size * (page - 1) + 1, size * page, size * pages].map((n) =>
      grouped(n, locale),
    );
    return [text(`${first}${to}${last} ${of} ${all}`)];
  };
const PARTS = [
  range('–', 'of', 'en'),
  range(' bis ', 'von', 'de'),
  range(' à ', 'sur', 'fr'),
  ({ page, pages }: Place) => ['Page', page, 'of', pages].map((each) => text(String(each))),
  ({ page, pages }: Place) => [control('Previous', page > 1), control('Next', page < pages)],
  ({ page, pages }: Place) =>
    Array.from({ length: pages }, (_, index) => ({
      ...control(`${index + 1}`),
      isMarked: index + 1 === page,
    })),
];

test('a pager of any parts goes on from every page but its last', () => {
  const next = fc.constantFrom('unused' as const, 'missed' as const, 'followed' as const);
  const parts = fc.shuffledSubarray(PARTS, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(place, parts, next, (at, shown, next) => {
      const after = shown.flatMap((part) => part(at));
      const pager = findPager({ before: [], after }, { rows: at.size, next });
      expect(pager?.goesOn ?? false).toBe(at.page < at.pages);
    }),
  );
});

test('a link to the page after this one is known, wherever the number stands', () => {
  const form = fc.constantFrom(
    '/teas?page=N',
    '/teas?q=a&p=N',
    '/teas/page/N/',
    '/page-N.html',
    '/#/teas?page=N',
  );
  fc.assert(
    fc.property(form, fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 }), (form, from, to) => {
      const lead = linkKindOf(form.replace('N', `${to}`), `http://site${form.replace('N', `${from}`)}`);
      expect(lead).toBe(to === from ? 'here' : to === from + 1 ? 'following' : 'paging');
    }),
  );
});
