import { expect, test } from 'vitest';
import { readTranscript } from '../../src/browser/streams/transcript.js';
import { event } from '../support/chat-pages.js';
import { fc, textOf } from './support.js';

const words = fc.array(textOf(['error', 'failed', 'done', ' ', '{"success":false}', '\n', '茶'], 1), {
  minLength: 2,
});
const tokens = (texts: string[]) => texts.map((text) => event({ text })).join('');

test('no words of an answer make its stream fail, end, or look like another', () => {
  const { kinds } = readTranscript(tokens(['a']), true);
  fc.assert(
    fc.property(words, (texts) => {
      const read = readTranscript(tokens(texts), true);
      expect(read).toMatchObject({ failure: undefined, marker: undefined, hasEnd: false, kinds });
    }),
  );
});

test('nothing before or after it takes back an end that says that it failed', () => {
  const failure = fc.constantFrom(
    { msg: 'process_completed', success: false },
    { type: 'done', status: 'failed' },
  );
  fc.assert(
    fc.property(words, failure, words, fc.constantFrom('', event('[DONE]')), (before, last, after, end) => {
      const raw = tokens(before) + event(last) + tokens(after) + end;
      expect(readTranscript(raw, true).failure?.isFinal).toBe(true);
    }),
  );
});
