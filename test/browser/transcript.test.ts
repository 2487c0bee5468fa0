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
  expect(readTranscript(raw, false)).toMatchObject({ hasEnd: true, expectsEnd: false }),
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
    expectsEnd: true,
  });
  expect(readTranscript(raw, false).fault).toBeUndefined();
  expect(readTranscript(raw, true).fault).toContain('middle of a message');
});

const half = [{ text: 'Tides' }, { text: ' rise' }];
const gradio = (msg: string, more = {}) => ({ msg, event_id: 'e1', ...more });

test.each([
  ['Gradio', events(...half, gradio('process_completed', { success: false }), gradio('close_stream'))],
  [
    'Gradio, with a job after it',
    events(
      ...half,
      gradio('process_completed', { success: false }),
      gradio('process_completed', { success: true, text: 'Ready' }),
    ),
  ],
  ['a flag before the end', events(...half, { ok: false }, '[DONE]')],
  ['a status before the usage', events({ id: 'a', text: 'Hi' }, { status: 'failed' }, { id: 'b', usage: 3 })],
  ['a workflow', events(...half, { event: 'workflow_finished', data: { status: 'failed' } })],
  ['a task', events(...half, { result: { status: { state: 'canceled' } } })],
  ['a named event', `${events(...half)}event: thread.run.failed\ndata: {}\n\n`],
  ['GraphQL', events(...half, { errors: [{ message: 'Overloaded' }] })],
  ['an error after the end', events(...half, '[DONE]', { type: 'error' })],
  ['a tool that nothing follows', events(...half, { type: 'tool_result', is_error: true })],
  ['Socket.IO', events('42["token","Hi"]', '42["stream_error",{}]')],
  ['a data stream', '0:"Tides"\n3:"Overloaded"\n'],
])('%s says that it failed', (_, raw) =>
  expect(readTranscript(raw, true).failure?.fault).toContain('said that it had failed'),
);

test.each([
  [
    'Gradio',
    events(
      ...half,
      gradio('process_completed', { success: true, output: { error: null } }),
      gradio('close_stream'),
    ),
  ],
  ['a search that failed on the way', events(half[0], { type: 'search', success: false }, half[1])],
  ['a tool that failed before the end', events(...half, { type: 'tool_result', is_error: true }, '[DONE]')],
  ['an answer about failing', events({ text: 'It' }, { text: 'failed' }, { msg: 'error' }, 'error')],
  ['an answer that quotes a failure', 'The reply is\nas follows\n{"success":false}'],
])('%s has not failed', (_, raw) =>
  expect(readTranscript(raw, true)).toMatchObject({ failure: undefined, expectsEnd: false }),
);

const emitted = (name: string, payload = {}) => `42${JSON.stringify([name, payload])}`;
const [start, word, stop] = [emitted('task_start'), emitted('token', { token: 'Hi' }), emitted('task_end')];

test.each([
  ['has started', [stop, start, word], false],
  ['has ended, before a ping', [start, word, stop, emitted('clear_ask'), '2'], true],
  ['has seen only a job inside it end', [start, start, word, stop], false],
  ['was not seen to start', [word, stop], undefined],
  ['has text after its end', [start, stop, word], undefined],
])('a job that %s', (_, messages, isOver) =>
  expect(readTranscript(events(...messages), false).job?.isOver).toBe(isOver),
);

test("a step's record does not take back a failure", () => {
  const step = (more) => emitted('new_message', { name: 'on_message', output: '', ...more });
  const raw = events(
    start,
    step({ input: 'a' }),
    word,
    step({ name: 'Error', isError: true }),
    step({ input: 'b' }),
    stop,
  );
  expect(readTranscript(raw, false).failure?.fault).toContain('isError');
});

test('a job that Gradio starts owes its end', () =>
  expect(readTranscript(events(gradio('process_starts'), ...half), true).expectsEnd).toBe(true));

test.each([
  ['a flag', { text: ' daily', last: true }, true],
  ['a word', { kind: 'bye' }, true],
  ['a count', { usage: { tokens: 3 } }, true],
  ['sources', { sources: ['a'] }, false],
  ['a title', { title: 'About tides' }, false],
  ['a last word with a citation', { text: 'daily', cite: 3 }, false],
])('whether %s marks the end', (_, last, isMarker) =>
  expect(readTranscript(events(...half, last), true).marker !== undefined).toBe(isMarker),
);
