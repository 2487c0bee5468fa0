import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve, taskrun } from '../support/index.js';
import { crawl, outcomes, page, READS } from './site.js';

test('a crawl is judged again, and then resumed past its old limit', async () => {
  const opened: string[] = [];
  const counted = (html: string) => (request) => {
    opened.push(request.url);
    return html;
  };
  const site = await serve({
    '/': counted(page('Home', 'a')),
    '/a': counted(page('A', 'b')),
    '/b': counted(page('B')),
  });
  const spec = (max: number, length: number) =>
    `url: ${site.url}\nfollow: { max: ${max} }\n${READS.replace('minLength: 1', `minLength: ${length}`)}`;
  const { cwd, outcomes: first } = await crawl(spec(2, 3));
  expect(first).toEqual(['/ passed', '/a failed']);

  writeFileSync(join(cwd, 't.yaml'), spec(3, 1));
  expect((await taskrun(['t.yaml', '--dry-run'], { cwd })).code).toBe(0);
  expect((await taskrun(['recheck', 't.yaml'], { cwd })).code).toBe(0);
  expect(outcomes(cwd)).toEqual(['/ passed', '/a passed']);

  expect((await taskrun(['t.yaml', '--resume'], { cwd })).code).toBe(0);
  expect(outcomes(cwd)).toEqual(['/ passed', '/a passed', '/b passed']);
  expect(opened).toEqual(['/', '/a', '/b']);
});

test('a crawl that found no links does not pass once its only page does', async () => {
  const site = await serve({ '/': page('A') });
  const spec = `url: ${site.url}\nfollow: true\n${READS}`;
  const { cwd } = await crawl(spec.replace('minLength: 1', 'minLength: 3'));

  writeFileSync(join(cwd, 't.yaml'), spec);
  expect((await taskrun(['recheck', 't.yaml'], { cwd })).code).not.toBe(0);
  expect(outcomes(cwd)).toEqual(['/ passed', 'crawl error']);
});
