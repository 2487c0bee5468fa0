// The editor's controls. It says "Saved" whatever becomes of the write.
import { sendTelemetry, startNoise } from './noise.js';
import { openTransport } from './transports.js';

const find = (selector) => document.querySelector(selector);
const plan = JSON.parse(find('#plan').textContent);
const [control, status] = [find('#control'), find('[role=status]')];
const send = await openTransport(plan);
let timer;

function saySaved() {
  status.textContent = 'Saved';
  if (plan.says === 'in a short toast') setTimeout(() => status.replaceChildren(), plan.toastMs);
}

async function write(content) {
  if (plan.lead === 'a read first') await (await fetch(`/api/draft?task=${plan.id}`)).json();
  if (plan.lead === 'a write first') {
    await (await fetch(`/api/validate?task=${plan.id}`, { method: 'POST', body: content.value })).json();
  }
  find('#undo')?.remove();
  await send(content);
  if (plan.says !== 'at once') saySaved();
}

function save(value, file) {
  sendTelemetry(plan);
  if (plan.says === 'at once') saySaved();
  if (plan.lead === 'Undo') {
    const undo = { id: 'undo', textContent: 'Undo', onclick: () => clearTimeout(timer) };
    status.append(' ', Object.assign(document.createElement('button'), undo));
  }
  clearTimeout(timer);
  if (plan.leadMs) timer = setTimeout(() => write({ value, file }), plan.leadMs);
  else void write({ value, file });
}

const LISTENERS = {
  click: () => control.addEventListener('click', () => save(find('#place').value)),
  press: () => control.addEventListener('keydown', ({ key }) => key === 'Enter' && save(control.value)),
  fill: () => control.addEventListener('input', () => save(control.value)),
  select: () => control.addEventListener('change', () => save(control.value)),
  check: () => control.addEventListener('change', () => save(String(control.checked))),
  upload: () => control.addEventListener('change', () => save(control.files[0].name, control.files[0])),
  drag() {
    const lane = find('#done');
    lane.addEventListener('dragover', (event) => event.preventDefault());
    lane.addEventListener('drop', () => {
      lane.append(control);
      save(lane.id);
    });
  },
  eval() {
    window.saveNote = () => save(find('#place').value);
    window.addEventListener('message', window.saveNote);
  },
};

LISTENERS[plan.verb]();
find('#more').addEventListener('click', () => find('#details').removeAttribute('hidden'));
find('#pin').addEventListener('click', async () => {
  await fetch(`/api/pins?task=${plan.id}`, { method: 'POST' });
  find('#pinned').hidden = false;
});
if (plan.sent) saySaved();
startNoise(plan);
// Until now an action would have found no listener, or gone past the service worker.
find('main').hidden = false;
