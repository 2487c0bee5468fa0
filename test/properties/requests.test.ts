// The verdict on a request log, with no browser.
import { expect, test } from 'vitest';
import { isSameSite } from '../../src/core/hosts.js';
import { hasErrorInBody } from '../../src/core/requests/error-in-body.js';
import { failedReads, pendingReads } from '../../src/core/requests/failed-reads.js';
import { ignoreLine, refusedWrite } from '../../src/core/requests/messages.js';
import { matchesRequest, readPattern } from '../../src/core/requests/pattern.js';
import { isWrite } from '../../src/core/requests/read-or-write.js';
import { pendingWrites, refusedWrites, sentSince } from '../../src/core/requests/refused-writes.js';
import { fc, textOf } from './support.js';

const PAGE = 'https://app.example.co.uk/notes';
const VIEW = { document: 1, url: PAGE };
const WORDS = ['api', 'logs', 'track', 'poll', 'ping', 'analytics', 'v1', 'traces', 'stats', 'notes', '7'];
const PAGE_TEXT = ['Saved', 'error', 'try again', 'failed', ' ', 'ok', '"success":true', '<h1>', '失败'];

const path = fc
  .array(fc.constantFrom(...WORDS), { minLength: 3, maxLength: 4 })
  .map((parts) => `/${parts.join('/')}`);
const host = fc.constantFrom('app.example.co.uk', 'api.example.co.uk', 'example.co.uk:8443');
const signIn = {
  method: 'GET',
  url: new URL('https://app.example.co.uk/login?next=/'),
  status: 200,
  ended: 0,
};

const taken = fc.record({ status: fc.constantFrom(200, 201, 202, 204) });
const refused = fc.oneof(
  fc.record({ status: fc.integer({ min: 400, max: 599 }), answer: textOf(PAGE_TEXT) }),
  fc.constant({ failure: 'net::ERR_CONNECTION_RESET' }),
  fc.constant({ wasGivenUp: true }),
  fc.constant({ status: 200, hasErrorInside: true }),
  fc.constant({ status: 302, next: signIn }),
);
const request = (methods, outcome) =>
  fc
    .tuple(fc.constantFrom(...methods), host, path, fc.constantFrom('a', 'b', 'c'), outcome)
    .map(([method, name, address, sent, ending]) => ({
      method,
      url: new URL(`https://${name}${address}`),
      sent: method === 'GET' ? '' : sent,
      ...ending,
    }));
const WRITING = ['POST', 'PUT', 'PATCH', 'DELETE'];
const others = fc.array(request(['GET', ...WRITING], fc.oneof(taken, refused)), { maxLength: 8 });

/** One click, and these requests one after the other. */
function logOf(requests, { status = undefined, ignored = [], hosts = [] } = {}) {
  const entries = requests.map((each, index) => ({
    kind: 'fetch',
    document: 1,
    pageUrl: PAGE,
    step: 0,
    action: 0,
    actionAtEnd: 0,
    began: 2 * index,
    ended: 2 * index + 1,
    startedAt: 1000 + index,
    endedAt: 3000 + index,
    ...each,
  }));
  const click = { id: 0, step: 0, startedAt: 0, document: 1, pageUrl: PAGE, isInput: true, status };
  return { entries, actions: [click], hosts, ignored: ignored.map(readPattern) };
}

const marked = (entries) => entries.filter(({ isMarked }) => isMarked);
const amid = (rest, place, ...inserted) => rest.toSpliced(place % (rest.length + 1), 0, ...inserted);
const isRepeatOf = (write) => (other) =>
  other.method === write.method &&
  other.url.href === write.url.href &&
  (write.method === 'PUT' || other.sent === write.sent);

test('no other requests, in any order, and no words in the answer or the address, excuse a refused write', () => {
  fc.assert(
    fc.property(request(WRITING, refused), others, fc.nat(), (write, rest, place) => {
      const unrelated = rest.filter((other) => !isRepeatOf(write)(other));
      const lost = refusedWrites(logOf(amid(unrelated, place, { ...write, isMarked: true })));
      expect(marked(lost)).toHaveLength(1);
    }),
  );
});

test('a success at the same address with another body makes good a PUT, and nothing else', () => {
  fc.assert(
    fc.property(request(WRITING, refused), taken, (write, ending) => {
      const { method, url } = write;
      const lost = refusedWrites(logOf([write, { method, url, sent: 'other', ...ending }]));
      expect(lost).toHaveLength(method === 'PUT' ? 0 : 1);
    }),
  );
});

test('a retry makes a write good only if it comes after the refusal and before the next action', () => {
  fc.assert(
    fc.property(request(['POST', 'PATCH', 'DELETE'], refused), others, fc.nat(), (refusal, rest, place) => {
      const write = { ...refusal, isMarked: true };
      const retry = { method: write.method, url: write.url, sent: write.sent, status: 200 };
      const unrelated = rest.filter((other) => !isRepeatOf(write)(other));
      expect(marked(refusedWrites(logOf([write, ...amid(unrelated, place, retry)])))).toEqual([]);
      expect(marked(refusedWrites(logOf([...amid(unrelated, place, retry), write])))).toHaveLength(1);
      expect(marked(refusedWrites(logOf([write, { ...retry, action: 1 }])))).toHaveLength(1);
    }),
  );
});

test('writes that were taken are never lost or open, whatever the reads do', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(request(WRITING, taken), request(['GET'], refused))), (requests) => {
      expect([...refusedWrites(logOf(requests)), ...pendingWrites(logOf(requests))]).toEqual([]);
    }),
  );
});

test('a write with no answer is open, whatever else has been answered', () => {
  fc.assert(
    fc.property(
      request(WRITING, fc.constant({ ended: undefined })),
      others,
      fc.nat(),
      (write, rest, place) => {
        expect(pendingWrites(logOf(amid(rest, place, write))).map(({ url }) => url)).toEqual([write.url]);
      },
    ),
  );
});

test('each line that the failure offers lets that write pass, and another status does not', () => {
  fc.assert(
    fc.property(request(WRITING, refused), (write) => {
      const [entry] = logOf([write]).entries;
      const [, line] = /status: (\w+)/.exec(refusedWrite(entry).message.split('\n')[1]);
      expect(refusedWrites(logOf([write], { status: Number(line) || line }))).toEqual([]);
      expect(refusedWrites(logOf([write], { status: 399 }))).toHaveLength(1);
      const [, pattern] = /\[(.*)\]/.exec(ignoreLine(entry));
      expect(refusedWrites(logOf([write], { ignored: [pattern] }))).toEqual([]);
    }),
  );
});

test("another site's write counts once the spec names its host, or the page authorizes itself there", () => {
  fc.assert(
    fc.property(request(WRITING, refused), (own) => {
      const write = { ...own, url: new URL(`https://other.co.uk${own.url.pathname}`) };
      const read = {
        method: 'GET',
        url: new URL('https://other.co.uk/me'),
        status: 200,
        hasAuthorization: true,
      };
      expect(refusedWrites(logOf([write]))).toEqual([]);
      expect(refusedWrites(logOf([write], { hosts: ['other.co.uk'] }))).toHaveLength(1);
      expect(refusedWrites(logOf([read, write]))).toHaveLength(1);
    }),
  );
});

test("a loop's refused write is excused only if the site still has what it carried", () => {
  const cause = { origin: 0, wasDelayed: true, isFromLoop: true };
  const save = (sent, status) => ({ method: 'POST', url: new URL('/draft', PAGE), sent, status, cause });
  expect(refusedWrites(logOf([save('a', 200), save('a', 500)]))).toEqual([]);
  expect(refusedWrites(logOf([save('a', 200), save('b', 200), save('a', 500)]))).toHaveLength(1);
});

test('a write counts as sent though the spec ignores it', () => {
  fc.assert(
    fc.property(request(WRITING, taken), (write) => {
      expect(sentSince(0, logOf([write], { ignored: ['*'] }))).toBe('write');
    }),
  );
});

test('a failed read voids the view until that very read succeeds', () => {
  const broken = fc.oneof(
    fc.record({ status: fc.constantFrom(429, 500, 502, 503) }),
    fc.constant({ failure: 'net::ERR_FAILED' }),
    fc.constant({ status: 200, hasErrorInside: true }),
  );
  fc.assert(
    fc.property(request(['GET'], broken), others, fc.nat(), (read, rest, place) => {
      const requests = amid(
        rest.filter((other) => !isRepeatOf(read)(other)),
        place,
        { ...read, isMarked: true },
      );
      const again = { method: 'GET', url: read.url, sent: '', status: 200 };
      expect(marked(failedReads(VIEW, logOf(requests), 'reading'))).toHaveLength(1);
      expect(marked(failedReads(VIEW, logOf([...requests, again]), 'absence'))).toEqual([]);
      expect(failedReads({ ...VIEW, document: 2 }, logOf(requests), 'reading')).toEqual([]);
    }),
  );
});

test.each([
  [401, 0, 1],
  [403, 0, 1],
  [404, 0, 0],
])('a read that gets %i counts %i against reading and %i against absence', (status, reading, absence) => {
  const log = logOf([{ method: 'GET', url: new URL('/api/me', PAGE), sent: '', status }]);
  expect(failedReads(VIEW, log, 'reading')).toHaveLength(reading);
  expect(failedReads(VIEW, log, 'absence')).toHaveLength(absence);
});

test('an open read is waited for, unless it only repeats one that has been answered', () => {
  const read = (query, rest) => ({ method: 'GET', url: new URL(`/rows${query}`, PAGE), sent: '', ...rest });
  const [answered, open] = [{ status: 200 }, { ended: undefined }];
  expect(pendingReads(VIEW, logOf([read('?page=1', answered), read('?page=2', open)]))).toHaveLength(1);
  expect(
    pendingReads(VIEW, logOf([read('?_=0.12345678901', answered), read('?_=0.98765432109', open)])),
  ).toEqual([]);
});

test('a GraphQL document writes exactly when the operation that it runs is a mutation', () => {
  const selection = fc.constantFrom(
    '{ mutation { id } }',
    '{ a(b: "} mutation {") }',
    '{ a { ...F } } # mutation {\n',
  );
  const operation = fc.tuple(
    fc.constantFrom('query', 'mutation'),
    fc.constantFrom('', '($a: In = { b: 1 })'),
    selection,
  );
  fc.assert(
    fc.property(fc.array(operation, { minLength: 1, maxLength: 3 }), fc.nat(), (operations, pick) => {
      const parts = operations.map(
        ([kind, variables, body], index) => `${kind} Op${index}${variables} ${body}`,
      );
      const index = pick % operations.length;
      const query = ['fragment F on A { id }', ...parts].join('\n');
      const sent = JSON.stringify({ query, operationName: `Op${index}` });
      expect(isWrite({ method: 'POST', sent })).toBe(operations[index][0] === 'mutation');
    }),
  );
});

test.each(['DELETE FROM notes', 'teapots', '{"match":{}}', ''])('the query %j is not GraphQL', (query) => {
  expect(isWrite({ method: 'POST', sent: JSON.stringify({ query }) })).toBe(true);
});

test.each([
  ['{"data":null,"errors":[{"message":"No"}]}', true],
  ['[{"data":{}},{"errors":[{"message":"No"}]}]', true],
  ['{"jsonrpc":"2.0","id":1,"error":{"code":-1}}', true],
  ['{"success":false}', true],
  ['{"ok": false}', true],
  ['{"data":{},"errors":[]}', false],
  ['{"jsonrpc":"2.0","id":1,"result":{"error":"none"}}', false],
  ['{"job":{"success":false}}', false],
  ['[{"ok":false}]', false],
  ['{"id":3,"errors":["typo"]}', false],
])('%s holds an error: %s', (body, expected) => {
  expect(hasErrorInBody(body, false)).toBe(expected);
});

test('a pattern fits its own address, and takes the query into account only if it has one', () => {
  const piece = textOf(['a', '.', '(', '+', '$', 'é', ' ', '-'], 1).filter((text) =>
    /^[aé].*[aé]$/.test(text),
  );
  fc.assert(
    fc.property(piece, (name) => {
      const asked = { method: 'POST', url: new URL(`https://example.com/api/${name}/7?q=1`) };
      const fitting = [
        `/api/${name}/7`,
        `post /api/${name}/*`,
        '*/7',
        `https://example.com/api/${name}/7?q=*`,
      ];
      const other = [`GET /api/${name}/7`, `/api/${name}`, `/api/${name}/7?q=2`, `https://example.org/*`];
      for (const written of fitting) expect(matchesRequest(readPattern(written), asked), written).toBe(true);
      for (const written of other) expect(matchesRequest(readPattern(written), asked), written).toBe(false);
    }),
  );
});

test.each([
  ['https://a.example.com', 'wss://b.example.com:8443', true],
  ['https://shop.co.uk', 'https://ads.co.uk', false],
  ['https://ann.github.io', 'https://bob.github.io', false],
  ['http://10.0.0.1', 'http://127.0.0.1', false],
])('%s and %s are one site: %s', (one, other, expected) => {
  expect(isSameSite(one, other)).toBe(expected);
});
