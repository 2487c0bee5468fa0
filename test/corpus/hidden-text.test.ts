// The words are in the page, but no person sees them.
import { pairs } from './pairs.js';

const pair = pairs({ patience: '2s' });
const WORDS = 'Order placed';
const styled = (style: string) => `<p style="${style}">${WORDS}</p>`;
const slides = (shift: string) =>
  `<div style="width:400px;overflow:hidden"><div style="display:flex;transform:translateX(${shift})">
  <p style="flex:0 0 100%">Card number</p><p style="flex:0 0 100%">${WORDS}</p></div></div>`;
const toast = (shift: string) =>
  `<div style="position:relative;overflow:hidden;height:99px">${styled(`position:absolute;margin:0;bottom:0;transform:translateY(${shift})`)}</div>`;
const card = (turn: string) =>
  `<div style="transform-style:preserve-3d;transform:rotateY(${turn})">${styled('backface-visibility:hidden;transform:rotateY(180deg)')}</div>`;
const layer = (color: string) =>
  `<p>${WORDS}</p><div style="position:fixed;inset:0;background:${color}">Your session</div>`;
const frame = (style: string) => `<iframe style="${style}" srcdoc="${WORDS}"></iframe>`;
const scheme = (schemes: string) => `<meta name="color-scheme" content="${schemes}">`;
const rootScheme = (schemes: string) => `<style>:root { color-scheme: ${schemes} }</style>`;
const whiteInFrame = (behind: string) =>
  `<div style="background:${behind}"><iframe srcdoc="<p style='color:#fff'>${WORDS}"></iframe></div>`;

// Each twin comes as near to its look-alike as it can while being readable.
const FORMS: Record<string, [hidden: string, shown: string]> = {
  'display: none': [styled('display:none'), styled('display:contents')],
  'visibility: hidden': [
    styled('visibility:hidden'),
    `<div style="visibility:hidden">${styled('visibility:visible')}</div>`,
  ],
  'no opacity': [styled('opacity:0'), styled('opacity:.5')],
  'an opacity filter': [styled('filter:opacity(0)'), styled('filter:opacity(.6)')],
  'off the page': [styled('position:absolute;left:-9999px'), styled('position:absolute;top:3000px')],
  'for screen readers only': [
    styled('position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)'),
    styled('position:absolute;width:1px;height:1px'),
  ],
  'a folded panel': [styled('max-height:0;overflow:hidden'), styled('max-height:40px;overflow:hidden')],
  'scaled flat': [styled('transform:scaleY(0)'), styled('transform:rotate(90deg)')],
  'clipped away': [styled('clip-path:circle(0)'), styled('clip-path:inset(0 round 4px)')],
  'all but white on white': [styled('color:#fefefe'), styled('color:#fefefe;background:#063')],
  'the colour of a dark canvas': [scheme('dark') + styled('color:#121212'), scheme('dark') + styled('')],
  'white where dark is only on offer': [
    scheme('light dark') + styled('color:#fff'),
    scheme('only dark') + styled('color:#fff'),
  ],
  'white where the style overrules a dark scheme': [
    scheme('dark') + rootScheme('light') + styled('color:#fff'),
    scheme('light') + rootScheme('dark') + styled(''),
  ],
  'white in a frame on white': [whiteInFrame('none'), whiteInFrame('#024')],
  'clear ink': [
    styled('-webkit-text-fill-color:transparent'),
    styled('-webkit-text-fill-color:transparent;background:linear-gradient(red,blue);background-clip:text'),
  ],
  blurred: [styled('filter:blur(8px)'), styled('filter:blur(0)')],
  'closed details': [
    `<details><summary>More</summary>${WORDS}</details>`,
    `<details open>${WORDS}</details>`,
  ],
  'a closed dialog': [`<dialog>${WORDS}</dialog>`, `<dialog open>${WORDS}</dialog>`],
  "a wizard's last slide": [slides('0'), slides('-100%')],
  'a toast that has not slid in': [toast('100%'), toast('0')],
  'the back of a card': [card('0deg'), card('180deg')],
  'behind a lock screen': [layer('#fff'), layer('#0004')],
  'a hidden frame': [frame('visibility:hidden'), frame('')],
  "a script's strings": [
    `<p id="out"></p><script>const done = '${WORDS}'</script>`,
    `<p id="out"></p><script>out.attachShadow({ mode: 'open' }).append('${WORDS}')</script>`,
  ],
  'an option that is not chosen': [
    `<select><option>New<option>${WORDS}</select>`,
    `<input readonly value="${WORDS}">`,
  ],
};

for (const [name, [hidden, shown]] of Object.entries(FORMS)) {
  pair(name, {
    spec: `accept: { see: ${WORDS} }`,
    done: { page: `<h1>Checkout</h1>${shown}` },
    looksDone: { page: `<h1>Checkout</h1>${hidden}` },
    code: 'CHECK_FAILED',
  });
}

pair('a short answer padded with hidden text', {
  spec: `
    extract: { answer: .answer }
    accept: { field: answer, minLength: 40 }`,
  done: { page: `<p class="answer">Tides <span>${'follow the moon. '.repeat(3)}</span>` },
  looksDone: {
    page: `<p class="answer">Tides <span style="font-size:0">${'follow the moon. '.repeat(3)}</span>`,
  },
  code: 'CHECK_FAILED',
});

pair('a row that is covered, not gone', {
  spec: `accept: { notSee: ${WORDS} }`,
  done: { page: '<p>Your session' },
  looksDone: { page: layer('#fff') },
  code: 'CHECK_FAILED',
});

pair('a row on a dark page is not gone', {
  spec: 'accept: { notSee: Overdue }',
  done: { page: `${scheme('dark')}<h1>Paid</h1>` },
  looksDone: { page: `${scheme('dark')}<h1>Overdue</h1>` },
  code: 'CHECK_FAILED',
  message: 'Overdue',
});
