// A chat that is built like DeepSeek's, and can simulate the faults that its users report.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { page } from '../files.js';
import { api, found, HttpError, type Routes, type SiteRequest } from '../router.js';
import { type Answer, answerTo, sourcePage, withLinks } from './answers.js';

const FAULTS = [
  'none',
  'stall',
  'break',
  'cut',
  'busy',
  'withdraw',
  'no-sources',
  'lost-sources',
  'logout',
] as const;
export type Fault = (typeof FAULTS)[number];

/** What one message of the stream may hold. */
export interface ChatEvent {
  chat?: string;
  urls?: string[];
  searchLabel?: string;
  hasNote?: boolean;
  thinking?: string;
  content?: string;
  /** Shown in place of the answer. */
  notice?: string;
}

const STALL_MS = 5000;
const CARDS_AT_ONCE = 4;

const event = (data: ChatEvent) => `data: ${JSON.stringify(data)}\n\n`;
const piecesOf = (text: string) => text.match(/.{1,24}/gsu) ?? [];

async function* stream(chat: string, answer: Answer, fault: Fault, thinks: boolean): AsyncGenerator<string> {
  yield event({ chat });
  if (fault === 'busy') return yield event({ notice: '服务器繁忙，请稍后再试。' });
  const { sources, searchLabel, hasNote, text } = answer;
  yield event({ urls: sources.map(({ url }) => url), searchLabel, hasNote });
  for (const thinking of thinks ? piecesOf(answer.thinking) : []) yield event({ thinking });
  const pieces = piecesOf(fault === 'cut' ? text.slice(0, text.lastIndexOf('°C')) : text);
  for (const [index, content] of pieces.entries()) {
    // So late that the partial answer would pass every check.
    const isLate = index === pieces.length - 2;
    await delay(isLate && fault === 'stall' ? STALL_MS : 10, undefined, { ref: false });
    if (isLate && fault === 'break') throw new Error('The stream was told to break.');
    yield event({ content });
  }
  if (fault === 'cut') return;
  if (fault === 'withdraw') yield event({ notice: '你好，这个问题我暂时无法回答，让我们换个话题再聊聊吧。' });
  yield 'event: close\ndata: {}\n\n';
}

/** `site` gives the demo site's own address. */
export function chatRoutes(site: () => string): Routes {
  const tokens = new Set<string>();
  const chats = new Map<string, { answer: Answer; fault: Fault }>();
  const questions = new Map<string, { asked: number; faults: Fault[] }>();

  function stateOf(question: string) {
    const state = questions.get(question) ?? { asked: 0, faults: [] };
    questions.set(question, state);
    return state;
  }

  function requireLogin({ field }: SiteRequest): void {
    if (!tokens.has(field('token'))) throw new HttpError('请先登录。', 401);
  }

  function recordOf(question: string) {
    const answer = answerTo(question, site());
    return {
      question,
      answer: withLinks(answer),
      sources: answer.sources,
      asked: questions.get(question)?.asked ?? 0,
    };
  }

  return {
    'GET /a/chat': page('chat', 'Chat'),
    'GET /a/chat/s/*': page('chat', 'Chat'),
    'GET /sign_in': page('chat-login', 'Log in to the chat'),
    'GET /chat/source/*': ({ field }) => ({ type: 'text/html', body: sourcePage(Number(field('fact'))) }),
    'POST /api/chat/login': api(0, () => {
      const token = randomUUID();
      tokens.add(token);
      return token;
    }),
    'POST /api/chat/user': api(0, (request) => tokens.has(request.field('token'))),
    'POST /api/chat/completion': (request) => {
      requireLogin(request);
      const question = request.field('question');
      const state = stateOf(question);
      const fault = state.faults[state.asked++] ?? 'none';
      if (fault === 'logout') tokens.delete(request.field('token'));
      requireLogin(request);

      const whole = answerTo(question, site());
      const searches = request.field('search') === 'true' && fault !== 'no-sources';
      const answer = searches
        ? whole
        : { ...whole, text: whole.text.replace(/\[citation:\d+\]/g, ''), sources: [] };
      const chat = randomUUID();
      chats.set(chat, { answer, fault });
      return {
        type: 'text/event-stream',
        body: stream(chat, answer, fault, request.field('think') === 'true'),
      };
    },
    'GET /api/chat/sources': api(30, ({ field }) => {
      const { answer, fault } = found(chats.get(field('chat')));
      const from = Number(field('from'));
      if (fault === 'lost-sources' && from >= 2 * CARDS_AT_ONCE) throw new HttpError('Search is busy.', 503);
      return answer.sources.slice(from, from + CARDS_AT_ONCE);
    }),

    'POST /api/chat/faults': api(0, ({ field }) => {
      const faults = field('faults')
        .split(',')
        .map((name) => FAULTS.find((fault) => fault === name.trim()));
      if (!faults.every((fault) => fault !== undefined))
        throw new HttpError(`The faults are ${FAULTS.join(', ')}.`);
      const state = stateOf(field('question'));
      state.faults = [...Array<Fault>(state.asked).fill('none'), ...faults];
      return faults;
    }),
    'GET /api/chat/record': api(0, ({ field }) => recordOf(field('question'))),
  };
}
