import { expect, test } from 'vitest';
import { readTranscript } from '../../src/browser/streams/transcript.js';

const events = (...data: unknown[]) =>
  data.map((each) => `data: ${typeof each === 'string' ? each : JSON.stringify(each)}\r\n\r\n`).join('');
const choice = (content: string, finish_reason: string | null = null) => ({
  choices: [{ delta: { content }, finish_reason }],
});

test.each([
  ['a finish reason, then usage', events(choice('Hi'), choice('', 'stop'), { usage: { tokens: 2 } })],
  ['a named event, then a heartbeat', `${events('Hi')}event: done\ndata: {}\n\n: keep\n\ndata: ping\n\n`],
  ['lines of JSON', '{"response":"Hi","done":false}\n{"response":"","done":true}\n'],
  ['a stop message', events({ type: 'message_start' }, { type: 'message_stop' })],
])('%s is an end', (_, raw) =>
  expect(readTranscript(raw, false)).toMatchObject({ hasEnd: true, owesEnd: false }),
);

test.each([
  ['the word', events('I am', 'done')],
  ['the end of thinking', events({ text: 'Hm' }, { type: 'done', phase: 'thinking' })],
  ['the end of a search', events({ type: 'search', status: 'finished' })],
  ['the end of a block', events({ type: 'message_start' }, { type: 'content_block_stop' })],
  ['an end that more text follows', events({ text: 'Hm' }, { done: true }, { text: 'So' })],
  ['JSON that an answer quotes', 'The reply is\nas follows\n{"error":"none"}\n{"done":true}\n'],
])('%s is no end, and no fault', (_, raw) => {
  const { hasEnd, fault } = readTranscript(raw, false);
  expect({ hasEnd, fault }).toEqual({ hasEnd: false, fault: undefined });
});

test('half a message is a fault only once the stream has closed', () => {
  const raw = `${events(choice('茶是'), choice('热的'))}data: {"choices":[{"del`;
  expect(readTranscript(raw, false)).toMatchObject({
    texts: expect.arrayContaining(['茶是热的']),
    owesEnd: true,
  });
  expect(readTranscript(raw, false).fault).toBeUndefined();
  expect(readTranscript(raw, true).fault).toContain('middle of a message');
});
