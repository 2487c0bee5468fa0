import {
  batches,
  ENDLESS,
  LOAD_MORE,
  listing,
  listPage,
  names,
  records,
  upwards,
} from '../support/list-pages.js';
import { endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios({ args: ['--workers', '5'] });
const gives = (name, page, options, all, routes = {}) =>
  scenario(name, { page, routes, spec: listing(options) }, extracts(records(all)));

const served = (all, pager) => (request) => {
  const page = Number(/\d+/.exec(request.url) ?? 0);
  const rows = all.slice(page * 5, page * 5 + 5).map((name) => `<p class="row">${name}</p>`);
  const links = pager(page, page * 5 + 5 < all.length);
  return `<!doctype html>${links}${rows.join('')}${links}`;
};
const bootstrap = (page, more) =>
  `<ul><li class="${more ? '' : 'disabled'}"><a href="/?p=${page + 1}">Next</a></li></ul>`;

gives('pages, with a pager above and below', served(names(13), bootstrap), 'next: Next', names(13));
gives(
  'pages whose last link is mere text',
  served(names(10), (page, more) => (more ? `<a href="/?p=${page + 1}">Next</a>` : '<a>Next</a>')),
  'next: Next',
  names(10),
);
gives(
  'pages that are identical',
  served(Array(12).fill('Tea'), bootstrap),
  'next: Next',
  Array(12).fill('Tea'),
);
gives('max counts records', served(names(30), bootstrap), 'next: Next, max: 7', names(7));
scenario(
  'a pager that goes round fails',
  {
    page: served(names(10), (page) => `<a href="/?p=${1 - page}">Next</a>`),
    spec: listing('next: Next, max: 50'),
  },
  endsWith('LIST_INCOMPLETE', 'read before'),
);
gives(
  'pages that are written into the same elements, after a long timer',
  listPage(
    '<div id="list"></div><button>Next</button>',
    `const all = ${JSON.stringify(names(8))}; let from = 0; list.append(...all.slice(0, 5).map(row));
     button.onclick = () => { button.disabled = true; setTimeout(() => {
       from += 5; [...list.children].forEach((each, index) => all[from + index] ? each.textContent = all[from + index] : each.remove());
     }, 2000) }`,
  ),
  'next: Next',
  names(8),
);

gives('load more', LOAD_MORE, 'next: More', names(17), batches(names(17), 5));
gives(
  'load more that draws the whole list again, and ends with an empty batch',
  listPage(
    '<div id="list"></div><button>More</button>',
    `const all = []; const load = async () => { const { names } = await get(all.length); all.push(...names); list.replaceChildren(...all.map(row)); button.hidden = !names.length };
     button.onclick = load; load()`,
  ),
  'next: More',
  names(10),
  batches(names(10), 5),
);
gives('endless scroll, above a long footer', ENDLESS, 'next: scroll', names(70), batches(names(70), 25));
gives(
  'endless scroll with a spinner that stays until the end',
  ENDLESS.replace('<div id="end">', '<div id="end"><progress></progress>').replace(
    'busy = false',
    "busy = false; if (!more) document.querySelector('progress').remove()",
  ),
  'next: scroll',
  names(70),
  batches(names(70), 25),
);
gives('endless scroll with max', ENDLESS, 'next: scroll, max: 30', names(30), batches(names(900), 25));
for (const keepsPlace of [true, false]) {
  const name = `a list that loads upwards, and ${keepsPlace ? 'keeps' : 'loses'} its place`;
  gives(name, upwards(keepsPlace), 'next: scroll', names(50).reverse(), batches(names(50), 12));
}

const pool = (all) =>
  listPage(
    `<div id="pane"><div id="list" style="height: ${all.length * 40}px"></div></div>`,
    `const all = ${JSON.stringify(all)}; list.append(...Array.from({ length: 10 }, row));
     const draw = () => { const first = Math.min(Math.floor(pane.scrollTop / 40), all.length - 10);
       for (let index = first; index < first + 10; index++) {
         Object.assign(list.children[index % 10], { textContent: all[index], style: 'position: absolute; top: ' + index * 40 + 'px' });
       } };
     pane.onscroll = draw; pane.scrollTop = 400; draw()`,
  );
gives('a pool of recycled rows, read from its start', pool(names(60)), 'next: scroll', names(60));
gives(
  'recycled rows that are all identical',
  pool(Array(45).fill('Tea')),
  'next: scroll',
  Array(45).fill('Tea'),
);
gives(
  'rows of many heights between spacers, under a sticky header, drawn late, in a frame',
  '<iframe src="/inner" height="420"></iframe>',
  'next: scroll',
  ['Name', ...names(50)],
  {
    '/inner': `<!doctype html>${listPage(
      '<div id="pane" style="overflow-anchor: none"><div class="row" style="position: sticky; top: 0">Name</div><div id="list"></div></div>',
      `const all = ${JSON.stringify(names(50))}, tops = [0]; for (const index of all.keys()) tops.push(tops[index] + 25 + (index % 4) * 20);
       const sized = (name, height) => Object.assign(row(name), { style: 'height: ' + height + 'px' });
       const draw = () => { const from = Math.max(0, tops.findLastIndex((top) => top <= pane.scrollTop) - 1), to = Math.min(from + 9, all.length);
         list.replaceChildren(sized('', tops[from]), ...all.slice(from, to).map((name, index) => sized(name, tops[from + index + 1] - tops[from + index])), sized('', tops.at(-1) - tops[to])) };
       let timer; pane.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 80) }; draw()`,
    )}`,
  },
);

/** Each click adds five rows, and then calls `change` with how many there are. */
const changing = (change) =>
  listPage(
    '<div id="list"></div><button>More</button>',
    `const all = ${JSON.stringify(names(30))};
     const load = () => { const from = list.children.length; list.append(...all.slice(from, from + 5).map(row));
       button.hidden = from === 25; (${change})(from + 5) };
     button.onclick = load; load()`,
  );
gives(
  'an early row that changes while the list grows',
  changing(`(count) => { if (count === 25) list.firstChild.textContent = 'Sold out' }`),
  'next: More',
  ['Sold out', ...names(30).slice(1)],
);
for (const limit of ['', ', max: 25'])
  gives(
    `an early row that changes inside its shadow root${limit}`,
    changing(
      `(count) => { if (count === 25) list.firstChild.attachShadow({ mode: 'open' }).append('Sold out') }`,
    ),
    `next: More${limit}`,
    ['Sold out', ...names(limit ? 25 : 30).slice(1)],
  );

/** Draws `before()` rows above those in sight, a timer after each scroll. Its end in sight brings 40 more. */
const buffered = (all, before) =>
  listPage(
    '<div id="pane" style="overflow-anchor: none"><div id="list"></div><div id="end"></div><div style="height: 900px"></div></div>',
    `const all = ${JSON.stringify(all)}; let count = 40, timer;
     const draw = () => { const top = Math.min(Math.floor(pane.scrollTop / 40), count - 8), from = Math.max(0, top - (${before})(top));
       list.style.height = count * 40 + 'px';
       list.replaceChildren(...all.slice(from, Math.min(top + 12, count)).map((name, index) =>
         Object.assign(row(name), { style: 'position: absolute; top: ' + (from + index) * 40 + 'px' }))) };
     pane.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 120) }; draw();
     new IntersectionObserver(([{ isIntersecting }]) => { if (isIntersecting) { count = Math.min(count + 40, all.length); draw() } }).observe(document.querySelector('#end'))`,
  );
gives(
  'a grid with spare rows, which loads more at its end',
  buffered(names(120), '() => 7'),
  'next: scroll',
  names(120),
);
gives(
  'a grid of identical rows that stops drawing spare ones',
  buffered(Array(80).fill('Tea'), '(top) => (top < 15 ? 7 : 0)'),
  'next: scroll',
  Array(80).fill('Tea'),
);

gives('batches too long for one call', LOAD_MORE, 'next: More', names(1300), batches(names(1300), 600));

/** A grid that draws 12 rows, and states only those that it has loaded. `onEnd` brings the other half. */
const statingLoaded = (onEnd: string, listen: string) =>
  listPage(
    '<div id="pane" style="overflow-anchor: none"><div id="list" role="grid"></div></div>',
    `const all = ${JSON.stringify(names(60))};
     let count = 30, isAsked = false;
     const draw = () => { const from = Math.max(0, Math.min(Math.floor(pane.scrollTop / 40), count - 12));
       list.ariaRowCount = count;
       list.style.cssText = 'box-sizing: border-box; height: ' + count * 40 + 'px; padding-top: ' + from * 40 + 'px';
       list.replaceChildren(...all.slice(from, from + 12).map((name, index) => Object.assign(row(name), { role: 'row', ariaRowIndex: from + index + 1 }))) };
     const more = () => { count = 60; draw() };
     const look = () => { if (!isAsked && pane.scrollTop + 300 >= count * 40 - 1) { isAsked = true; ${onEnd} } };
     draw(); ${listen}`,
  );
gives(
  'a grid that states only its loaded rows, and throttles its scroll events',
  statingLoaded(
    'more()',
    `let last = 0;
     pane.onscroll = () => { draw(); if (Date.now() - last >= 390) { last = Date.now(); look() } }`,
  ),
  'next: scroll',
  names(60),
);
gives(
  'a grid that states only its loaded rows, and gets more from its database',
  statingLoaded(
    `const store = db.transaction('rows').objectStore('rows'), until = performance.timeOrigin + document.timeline.currentTime + 300;
     const ask = () => (store.count().onsuccess = ({ timeStamp }) => (performance.timeOrigin + timeStamp < until ? ask() : more())); ask()`,
    `const opening = indexedDB.open('teas'); opening.onupgradeneeded = () => opening.result.createObjectStore('rows');
     var db; opening.onsuccess = () => (db = opening.result); pane.onscroll = () => { draw(); look() }`,
  ),
  'next: scroll',
  names(60),
);
