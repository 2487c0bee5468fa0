import SwaggerParser from '@apidevtools/swagger-parser';
import { OpenAPIClientAxios } from 'openapi-client-axios';
import { expect, test } from 'vitest';
import { crowd } from '../../bench/service/crowd.js';
import { descendantsOf, survivorsOf } from '../cli/processes.js';
import { project, serve } from '../support/index.js';
import { refused, service, TOKEN } from './support.js';

const site = await serve({
  '*': (request) => `<h1>Hello ${decodeURIComponent(request.url?.slice(1) ?? '')}</h1>`,
});
const reading = 'extract: { greeting: { css: h1 } }';
const cwd = project({
  'greet.yaml': `url: ${site.url}/\${vars.who}\n${reading}\naccept: { field: greeting, notContains: Mallory }`,
  'rows.yaml': `url: ${site.url}/\${row.who}\nrows: [{ who: Ann }, { who: Mallory }]\n${reading}\naccept: { field: greeting, notContains: Mallory }`,
  'slow.yaml': `url: ${site.url}/slow\nsteps: [{ wait: { see: Never }, timeout: 2m }]\nfinally: [{ goto: "${site.url}/tidied" }]\naccept: { see: Never }`,
  'compose.yml': 'services: {}',
});
const { call, raw, run, url, child, ended } = await service(cwd);
const headers = { authorization: `Bearer ${TOKEN}` };

test('a validator accepts the OpenAPI document, and a client made from it runs a spec', async () => {
  const { body } = await raw('GET', '/openapi.json');
  await SwaggerParser.validate(JSON.parse(body));
  // What Dify's importer chokes on.
  expect(body).not.toMatch(/"(oneOf|anyOf|allOf|\$ref|if)":|"type":\[/);
  const operations = Object.values(JSON.parse(body).paths).flatMap((path) => Object.values(path));
  for (const { operationId, description, requestBody } of operations) {
    expect(`${operationId} ${description}`).toMatch(/^[\w-]{1,64} [A-Z]/);
    for (const { type } of Object.values(requestBody?.content['application/json'].schema.properties ?? {}))
      expect(type).toMatch(/^(string|integer|number|boolean)$/);
  }

  const client = await new OpenAPIClientAxios({
    definition: JSON.parse(body),
    axiosConfigDefaults: { headers, proxy: false },
  }).init();
  const { data: started } = await client.run(null, { spec: 'greet.yaml', vars: '{"who":"林梅"}' });
  expect(started.status).toBe('running');
  const { data: done } = await client.get_run({ run: started.run, wait: 55 });
  expect(done).toMatchObject({ status: 'passed', data: { greeting: 'Hello 林梅' } });
  expect(await (await fetch(done.report, { headers })).text()).toContain('Hello 林梅');
});

test('specs are listed with their vars, which are checked', async () => {
  const { specs, invalid } = await call('GET /specs');
  expect(specs[0]).toMatchObject({ spec: 'greet.yaml', vars: [{ name: 'who', required: true }] });
  expect(invalid).toEqual(['compose.yml']);
  expect(await run('greet')).toMatchObject(refused('BAD_REQUEST', 'must be given'));
  expect(await run('greet', { whom: 'Ann' })).toMatchObject(refused('BAD_REQUEST', 'are: who'));
  expect(await call('POST /runs', { spec: 'greet', out: '/' })).toMatchObject(
    refused('BAD_REQUEST', '"out"'),
  );
});

test('only passed tasks give data', async () => {
  const [one, many] = await Promise.all([run('greet', { who: 'Mallory' }), run('rows')]);
  expect(one).toMatchObject({ status: 'failed', failures: [{ code: 'CHECK_FAILED' }] });
  expect(one).not.toHaveProperty('data');
  expect(many).toMatchObject({ status: 'failed', counts: { passed: 1, failed: 1 } });
  expect((await call(`GET /runs/${many.run}/data`)).tasks).toEqual([
    { row: { who: 'Ann' }, data: { greeting: 'Hello Ann' } },
  ]);
});

test('a run is followed as it goes, and cancelled with its clean-up', async () => {
  const { run: id } = await call('POST /runs', { spec: 'slow' });
  const stream = await fetch(`${url}/runs/${id}/events`, {
    headers: { ...headers, accept: 'text/event-stream' },
  });
  let [heard, cancelled] = ['', undefined];
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    heard += chunk;
    if (heard.includes('wait see Never')) cancelled ??= await call(`POST /runs/${id}/cancel`);
  }
  expect(cancelled).toMatchObject({ status: 'cancelled' });
  expect(heard).toContain('run.ended');
  expect(site.requests.map(({ path }) => path)).toContain('/tidied');

  const first = await call(`GET /runs/${id}/events?limit=2`);
  const rest = await call(`GET /runs/${id}/events?after=${first.next}`);
  expect([first.done, rest.done]).toEqual([false, true]);
  expect(first.events.length + rest.events.length).toBe(heard.match(/^data:/gm).length);
});

test('20 clients at once get their own answers, and nothing is left over', async () => {
  const outcome = await crowd({ url, token: TOKEN, site: site.url, clients: 20, seconds: 2 });
  expect(outcome).toMatchObject({ wrong: [], errors: [], pagesLeft: 0 });
  expect(outcome.pages).toBeGreaterThanOrEqual(20);

  await call('POST /pages', { url: site.url });
  const processes = descendantsOf(child.pid);
  expect(processes).not.toEqual([]);
  child.kill();
  expect((await ended).code).toBe(0);
  await expect.poll(() => survivorsOf(processes), { timeout: 10_000 }).toEqual([]);
}, 150_000);
