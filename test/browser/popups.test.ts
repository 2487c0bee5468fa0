import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { endsWith, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

/** Every click on a popup is written to the title, which is read at the end. */
const SHOP = `<meta charset=utf-8><title>-</title>
  <form onsubmit="event.preventDefault(); out.textContent = 'Sent ' + email.value"><label>Email <input id=email></label><button id=send>Send</button></form>
  <p id=out></p>
  <script>
    function show(html, { modal, shadow } = {}) {
      const host = document.body.appendChild(document.createElement('div'));
      const root = shadow ? host.attachShadow({ mode: 'open' }) : host;
      root.innerHTML = modal ? '<dialog>' + html + '</dialog>'
        : '<div style="position:fixed;inset:0;background:#0008"></div><div style="position:fixed;inset:30%;background:#fff">' + html + '</div>';
      if (modal) root.firstChild.showModal();
      window.shut = (how) => { document.title += how; host.remove(); };
      root.addEventListener('click', (event) => event.target.matches('button, i') && shut(event.target.textContent || 'icon'));
    }
  </script>`;
const NEWSLETTER = `'Join our newsletter <label>Email <input></label><button>Subscribe</button><button>No thanks</button>'`;
const shop = (script: string) => `${SHOP}<script>${script}</script>`;
const sending = (submit = 'click: Send', more = '') => `
  steps: [{ fill: "#email", with: ann }, { ${submit} }]
  extract: { clicked: { page: title } }
  accept: { see: Sent ann }
  ${more}`;
const BLOCKED = 'click: Send, timeout: 2s';
const notesOf = (result) => result.steps.flatMap(({ notes }) => notes ?? []).join('\n');
const closed = (clicked: string, note: RegExp) => (result) => {
  passed(result);
  expect(result.data.clicked).toBe(`-${clicked}`);
  expect(notesOf(result)).toMatch(note);
};
const leftOpen = (showing: string) => (result) => {
  endsWith('TARGET_COVERED', showing)(result);
  expect(notesOf(result)).toBe('');
};

const library = (file: string, type: string) => (_request, response) =>
  void response
    .writeHead(200, { 'content-type': type })
    .end(readFileSync(`node_modules/vanilla-cookieconsent/dist/${file}`));
for (const [name, refusal] of [
  ['at once', 'acceptNecessaryBtn: "Reject all"'],
  ['through its settings', 'showPreferencesBtn: "Manage preferences"'],
]) {
  scenario(
    `vanilla-cookieconsent is refused ${name}`,
    {
      routes: {
        '/cc.js': library('cookieconsent.umd.js', 'text/javascript'),
        '/cc.css': library('cookieconsent.css', 'text/css'),
      },
      page: `<link rel=stylesheet href=/cc.css><script src=/cc.js></script>${shop(`CookieConsent.run({
        hideFromBots: false, disablePageInteraction: true,
        categories: { necessary: { enabled: true, readOnly: true }, analytics: { enabled: true } },
        onConsent: ({ cookie }) => (document.title += cookie.categories),
        language: { default: 'en', translations: { en: {
          consentModal: { title: 'We use cookies', acceptAllBtn: 'Accept all', ${refusal} },
          preferencesModal: { title: 'Cookie preferences', acceptAllBtn: 'Accept all', savePreferencesBtn: 'Save preferences',
            sections: [{ title: 'Necessary', linkedCategory: 'necessary' }, { title: 'Analytics', linkedCategory: 'analytics' }] },
        } } } })`)}`,
      spec: sending('click: Send', 'limits: { step: 30s }'),
    },
    closed('necessary', /Refused the cookie banner/),
  );
}

scenario(
  "a newsletter's own Email field is not taken for the page's",
  { page: shop(`show(${NEWSLETTER}, { modal: true })`), spec: sending().replace('"#email"', 'Email') },
  closed('No thanks', /Closed the promotion "Join our newsletter/),
);
scenario(
  'a Chinese promotion in a shadow root comes between finding and clicking',
  {
    page: shop(
      `send.addEventListener('pointerover', () => show('新人红包 <button>立即领取</button><i class="icon-close" style="display:block;width:20px;height:20px"></i>', { shadow: true }), { once: true })`,
    ),
    spec: sending(),
  },
  closed('icon', /新人红包/),
);
scenario(
  'a popup takes the focus before a key, and again as it is pressed',
  {
    page: shop(`email.oninput = () => { email.oninput = null; show(${NEWSLETTER}, { modal: true }) };
      const { call } = __taskrun;
      __taskrun.call = async (message, ...rest) => {
        const reply = await call(message, ...rest);
        if (message.includes('survey') && document.title === '-No thanks') { document.title += '+'; show('10% off <button>Claim</button><button>×</button>', { modal: true }) }
        return reply;
      }`),
    spec: sending('press: Enter'),
  },
  closed('No thanks+×', /10% off/),
);
scenario(
  'a cookie wall in a frame holds the page back',
  {
    page: shop(`document.forms[0].hidden = true; show('<iframe src="/wall"></iframe>');
      onmessage = ({ data }) => { shut(data); document.forms[0].hidden = false }`),
    routes: {
      '/wall': `<body onclick="parent.postMessage(event.target.textContent, '*')">本网站使用 Cookie <button>全部接受</button><button>拒绝</button>`,
    },
    spec: sending(),
  },
  closed('拒绝', /Refused/),
);
scenario(
  "the spec's own handler closes what taskrun would not",
  {
    page: shop(`show('<h2>Are you 18?</h2><button>I am</button>')`),
    spec: sending('click: Send', 'popups: [{ when: "Are you 18?", click: I am }]'),
  },
  closed('I am', /Closed the popup "Are you 18\?"/),
);
scenario('a popup that the spec works in stays', {
  page: shop(`show(${NEWSLETTER})`),
  spec: `
      steps: [{ extract: { clicked: { page: title } } }, { wait: 400ms }, { click: Subscribe }]
      accept: { title: Subscribe }`,
});
scenario(
  'an advert tab is closed',
  {
    page: shop(
      `onmessage = () => (out.textContent = 'Opened'); window.open('//localhost:' + location.port + '/ad')`,
    ),
    routes: {
      '/ad': `<script>onload = () => opener.postMessage('', '*')</script>`,
    },
    spec: sending().replace('steps: [', 'steps: [{ wait: { see: Opened } }, '),
  },
  closed('', /Closed the tab .*\/ad/),
);

scenario(
  'a banner that can only be accepted stays, and is named',
  {
    page: shop(`show('We use cookies <button>Accept</button><button>OK</button>')`),
    spec: sending(BLOCKED),
  },
  leftOpen('We use cookies'),
);
scenario(
  'with popups off, one stays',
  {
    page: shop(`show(${NEWSLETTER})`),
    spec: sending(BLOCKED, 'popups: off'),
  },
  leftOpen('Join our newsletter'),
);
scenario(
  'an error that an action brought stays, though it speaks of a discount',
  {
    page: shop(
      `email.oninput = () => { email.oninput = null; show('Your discount is not valid <button>Close</button>') }`,
    ),
    spec: sending(BLOCKED),
  },
  leftOpen('not valid'),
);
scenario(
  'a popup whose absence is checked stays',
  {
    page: shop(`show(${NEWSLETTER})`),
    spec: `
      steps: [{ extract: { clicked: { page: title } } }, { expect: { notSee: Join our newsletter }, timeout: 2s }]`,
  },
  endsWith('CHECK_FAILED', 'notSee'),
);
