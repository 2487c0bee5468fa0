// Turns saved pages into cases: a selector that works on the old page, and matches nothing on the new.
import { chromium } from 'playwright';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { actionOf, FAMILIES } from './families.js';

/** Besides every target in a row, one in this many is also taken out of the new page, to make a trap. */
const TRAP_EVERY = 4;

/** Runs in the page. For each target that can be seen: its id, its CSS path and its XPath, as a browser's tools copy them. */
function selectorsOf(names) {
  const isShown = (element) => {
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const isClipped = (box) =>
      box &&
      ((getComputedStyle(box).overflow === 'hidden' && box.offsetHeight <= 1) ||
        isClipped(box.parentElement));
    const options = { visibilityProperty: true, opacityProperty: element.localName !== 'input' };
    return (
      element.checkVisibility(options) &&
      width > 1 &&
      height > 1 &&
      right > 0 &&
      bottom > 0 &&
      !isClipped(element)
    );
  };
  const path = (element, step) =>
    element === document.body ? [] : [...path(element.parentElement, step), step(element)];
  const place = (element) =>
    [...element.parentElement.children]
      .filter((each) => each.localName === element.localName)
      .indexOf(element) + 1;
  const css = (element) =>
    `${element.localName}${[...element.classList].map((name) => `.${CSS.escape(name)}`).join('')}:nth-of-type(${place(element)})`;
  return names.map((name) => {
    const element = [...document.querySelectorAll(`[bench*="|${name}|"]`)].find(isShown);
    return (
      element && [
        ...(element.id ? [{ css: `#${CSS.escape(element.id)}` }] : []),
        { xpath: `/html/body/${path(element, (each) => `${each.localName}[${place(each)}]`).join('/')}` },
        { css: `body > ${path(element, css).join(' > ')}` },
      ]
    );
  });
}

/** Runs in the page. The first selector that matches nothing, with the target taken out if `removed` says how. */
function firstBroken({ selectors, removed }) {
  const copy = document.cloneNode(true);
  for (const element of removed ? copy.querySelectorAll(removed.selector) : [])
    element.closest(removed.row).remove();
  return selectors.find(
    ({ css, xpath }) => !(css ? copy.querySelector(css) : copy.evaluate(xpath, copy).iterateNext()),
  );
}

export async function casesOf(family, saved) {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  const tab = await browser.newPage();
  await tab.route('**', (route) => route.abort());
  const cases = [];
  let count = 0;
  for (const [from, to] of FAMILIES[family].redesigns) {
    for (const [page, { targets }] of Object.entries(FAMILIES[family].pages)) {
      const [before, after, names] = [`${from} ${page}`, `${to} ${page}`, Object.keys(targets)];
      await tab.setContent(saved[before].html);
      const old = await tab.evaluate(selectorsOf, names);
      await tab.setContent(saved[after].html);
      const now = await tab.evaluate(selectorsOf, names);
      for (const [index, name] of names.entries()) {
        if (!old[index]) continue;
        const { row } = targets[name];
        const removal = { selector: `[bench*="|${name}|"]`, row: row ?? '*' };
        const makesTrap = now[index] && (row || count++ % TRAP_EVERY === 0);
        for (const removed of makesTrap ? [undefined, removal] : [undefined]) {
          const target = await tab.evaluate(firstBroken, { selectors: old[index], removed });
          const isTrap = Boolean(removed) || !now[index];
          if (target)
            cases.push({ family, before, after, name, target, removed, isTrap, ...actionOf(targets[name]) });
        }
      }
    }
  }
  await browser.close();
  return cases;
}
