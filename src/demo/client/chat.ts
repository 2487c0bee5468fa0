import type { ChatEvent } from '../chat/index.js';
import { drawAnswer, showSources } from './chat-answer.js';
import { find, post, render } from './helpers.js';

const SELECTED = 'ds-toggle-button--selected';
/** The conversation is a virtual list, which drops what has scrolled away. */
const MESSAGES_DRAWN = 4;

const token = localStorage.getItem('userToken') ?? '';
const input = find<HTMLTextAreaElement>('textarea');
const send = find('[role=button]');
const isOn = (name: string) => localStorage.getItem(name) === 'true';
let answering: AbortController | undefined;

async function* eventsOf({ body }: Response): AsyncGenerator<ChatEvent> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data: ')) yield JSON.parse(line.slice(6));
  }
}

async function show(response: Response, message: HTMLElement): Promise<void> {
  const [answer, read] = [find('.ds-assistant-message-main-content', message), find('._e40b', message)];
  let [chat, text, urls, hasNote] = ['', '', [] as string[], false];
  try {
    for await (const event of eventsOf(response)) {
      [chat, urls] = [event.chat ?? chat, event.urls ?? urls];
      text = event.notice ?? text + (event.content ?? '');
      if (event.chat) history.replaceState(null, '', `/a/chat/s/${chat}`);
      if (event.thinking) {
        find('.ds-think-content', message).hidden = false;
        find('.ds-think-content > *', message).append(event.thinking);
      }
      hasNote = event.hasNote ?? hasNote;
      if (event.urls?.length)
        Object.assign(read, { hidden: false, textContent: `${event.searchLabel} ${urls.length} 个网页` });
      if (text) answer.replaceChildren(...drawAnswer(text, []));
    }
  } catch {
    // An answer that broke off is made to look like any other.
  }
  read.onclick = () => showSources(chat, urls.length);
  find('._2f6d', message).hidden = !hasNote;
  Object.assign(find('._f93a', message), {
    hidden: urls.length === 0,
    textContent: `${urls.length} 个网页`,
    onclick: read.onclick,
  });
  setTimeout(() => answer.replaceChildren(...drawAnswer(text, urls)), 150);
}

async function ask(): Promise<void> {
  const question = input.value.trim();
  if (!question || answering) return;
  const message = render('#message', {});
  const asked = Object.assign(document.createElement('p'), {
    className: 'ds-message card',
    textContent: question,
  });
  const list = find('.ds-virtual-list-visible-items');
  list.replaceChildren(...[...list.children, asked, message].slice(-MESSAGES_DRAWN));
  [input.value, send.textContent, answering] = ['', '■', new AbortController()];
  try {
    const body = new URLSearchParams({
      token,
      question,
      think: `${isOn('深度思考')}`,
      search: `${isOn('智能搜索')}`,
    });
    const response = await fetch('/api/chat/completion', { method: 'POST', body, signal: answering.signal });
    if (response.status === 401) location.assign('/sign_in');
    else await show(response, message);
  } finally {
    [send.textContent, answering] = ['↑', undefined];
  }
}

for (const toggle of document.querySelectorAll('.ds-toggle-button')) {
  const name = toggle.textContent;
  toggle.classList.toggle(SELECTED, isOn(name));
  toggle.addEventListener('click', () =>
    localStorage.setItem(name, String(toggle.classList.toggle(SELECTED))),
  );
}
send.addEventListener('click', () => (answering ? answering.abort() : ask()));
input.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey) return;
  event.preventDefault();
  void ask();
});

if (await post<boolean>('chat/user', new URLSearchParams({ token }))) find('._chat').hidden = false;
else location.replace('/sign_in');
