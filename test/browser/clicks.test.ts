import { expect } from 'vitest';
import { endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

const counting = (onHover: string) => `<button id="save" style="width: 200px; height: 60px">Save</button>
  <button id="wipe" hidden style="position: absolute; left: 0; top: 0; width: 300px; height: 90px">Wipe</button><p id="out">got</p>
  <script>
    for (const type of ['mousedown', 'click'])
      addEventListener(type, ({ target }) => (out.textContent += \` \${type}:\${target.id}\`), true);
    save.addEventListener('mousemove', () => { ${onHover} }, { once: true });
  </script>`;
const SPEC = 'steps: [{ click: Save }]\nextract: { got: "#out" }\naccept: { field: got }';

scenario(
  'what comes over the target as the pointer arrives hears nothing, and the target is clicked once',
  { page: counting('wipe.hidden = false; setTimeout(() => (wipe.hidden = true), 300)'), spec: SPEC },
  extracts({ got: 'got mousedown:save click:save' }),
);
scenario(
  'a target that moves away as the pointer arrives is clicked where it has gone',
  { page: counting(`save.style.marginLeft = '400px'`), spec: SPEC },
  extracts({ got: 'got mousedown:save click:save' }),
);
scenario(
  'a target that stays covered is not clicked',
  { page: counting('wipe.hidden = false'), spec: SPEC.replace('Save }', 'Save, timeout: 3s }') },
  endsWith('TARGET_COVERED', 'Wipe'),
);
scenario(
  'a button that replaces itself on being pressed is not clicked again',
  {
    page: `<div onmousedown="fetch('/order', { method: 'POST' }); this.innerHTML += ''"><button>Order</button></div>`,
    routes: { '/order': '' },
    spec: 'steps: [{ click: Order }]\naccept: { see: Order }',
  },
  ({ steps }) => expect(steps[1].requests).toHaveLength(1),
);
scenario(
  'a click that a frame takes is not counted',
  {
    page: `${counting('ad.style.top = 0; setTimeout(() => ad.remove(), 1500)')}
      <iframe id="ad" srcdoc="Offer" style="position: absolute; left: 0; top: 300px"></iframe>`,
    spec: SPEC,
  },
  extracts({ got: 'got mousedown:save click:save' }),
);
scenario(
  'a document that a script wrote anew is guarded too',
  {
    page: `<script>onload = () => {
      document.open();
      document.write(${JSON.stringify(counting(`save.style.marginLeft = '400px'`)).replaceAll('</', '<\\/')});
      document.close();
    }</script>`,
    spec: SPEC,
  },
  ({ data }) => expect(data.got.match(/click:save/g)).toHaveLength(1),
);
