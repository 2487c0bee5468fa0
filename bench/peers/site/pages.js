import { createHash } from 'node:crypto';
import { CONFIRMATION, formsOf } from './order.js';

const CONTROLS = 155;
const WORDS =
  'amber birch cedar delta ember fjord grove heron inlet juniper kelp larch maple nettle oak pine';
const STYLE = `body { margin: 0; font: 14px sans-serif; color: #223 }
header { height: 60px; padding: 0 20px; background: #246; color: white; font: 24px/60px sans-serif }
main { position: absolute; top: 0; width: 520px; padding: 70px 20px; box-sizing: border-box }
nav { margin: 10px 10px 0 540px; columns: 130px } nav > * { display: block; margin-bottom: 3px }
form > *, input { position: absolute; box-sizing: border-box; margin: 0 } td { padding: 3px 8px }`;

/** Where a form's nth control is. A stand-in for a vision model answers from this. */
export const boxOf = (index) => ({ left: 160, top: 130 + 50 * index, width: 200, height: 30 });

/** Words that look random, and are the same for the same seed. */
function wordsOf(seed, count) {
  const bytes = createHash('sha256').update(seed).digest().subarray(0, count);
  return [...bytes].map((byte) => WORDS.split(' ')[byte % 16]).join(' ');
}

function page(title, main, ownControls = 0, seed = 'menu') {
  const menu = Array.from({ length: CONTROLS - ownControls }, (_, n) => {
    const name = `${wordsOf(`${seed} ${n}`, 2)} ${n}`;
    return n % 5 ? `<a href="/shelf/${n}">${name}</a>` : `<button type="button">${name}</button>`;
  });
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
<link rel="icon" href="data:,"><style>${STYLE}</style>
<header>Garden shop</header><main><h1>${title}</h1>${main}</main><nav>${menu.join('\n')}</nav></html>`;
}

function control({ role, name }, index) {
  const { left, top, width, height } = boxOf(index);
  const style = `style="left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px"`;
  if (role === 'button') return `<button ${style}>${name}</button>`;
  return `<label for="field${index}" style="top: ${top + 6}px">${name}</label>
<input id="field${index}" name="${name}" type="${role === 'checkbox' ? role : 'text'}" ${style}>`;
}

export function orderPage(number) {
  const form = formsOf()[number - 1];
  if (!form) return page(CONFIRMATION, '');
  return page(
    `Order, part ${number}`,
    `<form method="post">${form.map(control).join('')}</form>`,
    form.length,
  );
}

export const itemOf = (id) => ({
  name: `${wordsOf(`name ${id}`, 3)} ${id}`,
  price: `${10 + id}.50`,
  about: wordsOf(`about ${id}`, 30),
});

export function itemPage(id) {
  const { name, price, about } = itemOf(id);
  return page(name, `<p class="price">${price}</p><p class="about">${about}</p>`);
}

/** All of its text differs from sheet to sheet, so no two screenshots are alike. */
export function sheetPage(number) {
  const rows = Array.from({ length: 22 }, (_, n) => `<tr><td>${n + 1}<td>${wordsOf(`${number} ${n}`, 8)}`);
  const main = `<a href="/sheet/${number + 1}">Next</a><table>${rows.join('')}</table>`;
  return page(`Sheet ${number}`, main, 1, `sheet ${number}`);
}
