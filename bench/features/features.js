// Each feature as a step that checks its own outcome, and as the lines of a Playwright script.
import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { orderOf } from '../peers/site/lists.js';

export const RECEIPT = 'receipt.txt';

const cellsOf = (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent));

export function featuresOf(site, count, folder) {
  const { Order: last } = orderOf(count);
  const hasAll = (field) => ({ field, count });
  return {
    goto: [{ goto: `${site}/ledger/${count}` }, (page) => page.goto(`${site}/ledger/${count}`)],
    fill: [{ fill: 'Reference', with: 'Spring' }, (page) => page.getByLabel('Reference').fill('Spring')],
    press: [{ press: 'Tab' }, (page) => page.keyboard.press('Tab')],
    check: [{ check: 'Urgent' }, (page) => page.getByLabel('Urgent').check()],
    select: [{ select: 'Order', with: last }, (page) => page.getByLabel('Order').selectOption(last)],
    upload: [
      { upload: 'Receipt', with: RECEIPT },
      (page) => page.getByLabel('Receipt').setInputFiles(`${folder}/${RECEIPT}`),
    ],
    drag: [
      { drag: 'Parcel', to: '#van' },
      (page) => page.getByText('Parcel', { exact: true }).dragTo(page.locator('#van')),
    ],
    hover: [{ hover: 'Save' }, (page) => page.getByRole('button', { name: 'Save' }).hover()],
    click: [
      { click: 'Save', expect: { see: 'Saved' } },
      async (page) => {
        await page.getByRole('button', { name: 'Save' }).click();
        await expect(page.getByText('Saved')).toBeVisible();
      },
    ],
    download: [
      { download: 'Export', save: 'file', expect: hasAll('file.rows') },
      async (page) => {
        const [file] = await Promise.all([
          page.waitForEvent('download'),
          page.getByRole('link', { name: 'Export' }).click(),
        ]);
        expect(parse(await readFile(await file.path()), { columns: true })).toHaveLength(count);
      },
    ],
    'click in a row': [
      { click: { text: 'Ship', within: { role: 'row', has: last } }, expect: { see: `Shipped ${last}` } },
      async (page) => {
        await page.getByRole('row').filter({ hasText: last }).getByText('Ship').click();
        await expect(page.getByText(`Shipped ${last}`)).toBeVisible();
      },
    ],
    scroll: [{ scroll: 'top' }, (page) => page.evaluate('scrollTo(0, 0)')],
    see: [
      { expect: { see: `Note ${count / 10}` } },
      (page) => expect(page.getByText(`Note ${count / 10}`)).toBeVisible(),
    ],
    notSee: [{ expect: { notSee: 'Declined' } }, (page) => expect(page.getByText('Declined')).toBeHidden()],
    element: [
      { expect: { element: { css: 'tbody tr' }, count } },
      (page) => expect(page.locator('tbody tr:visible')).toHaveCount(count),
    ],
    'extract a value': [
      { extract: { total: { from: '#count', as: 'number' } }, expect: { field: 'total', equals: count } },
      async (page) => expect(Number(await page.locator('#count').innerText())).toBe(count),
    ],
    'extract a table': [
      { extract: { table: { from: { css: 'table' }, as: 'table' } }, expect: hasAll('table') },
      async (page) => expect(await page.locator('tbody tr').evaluateAll(cellsOf)).toHaveLength(count),
    ],
    'extract records': [
      {
        extract: {
          list: { each: { css: 'tbody tr' }, fields: { order: { css: 'a' }, customer: '.customer' } },
        },
        expect: { ...hasAll('list'), required: ['order', 'customer'], unique: 'order' },
      },
      async (page) => {
        const read = (rows) =>
          rows.map((row) => ['a', '.customer'].map((css) => row.querySelector(css).textContent));
        expect(await page.locator('tbody tr:visible').evaluateAll(read)).toHaveLength(count);
      },
    ],
    'extract Markdown': [
      {
        extract: { notes: { from: { css: 'article' }, as: 'markdown' } },
        expect: { field: 'notes', contains: `### Note ${count / 10}` },
      },
    ],
    request: [
      { request: `${site}/api/${count}`, save: 'answer', expect: hasAll('answer.body') },
      async (page) =>
        expect(await (await page.request.get(`${site}/api/${count}`)).json()).toHaveLength(count),
    ],
    eval: [
      { eval: '() => document.title', save: 'title', expect: { field: 'title', equals: 'Ledger' } },
      async (page) => expect(await page.evaluate(() => document.title)).toBe('Ledger'),
    ],
  };
}
