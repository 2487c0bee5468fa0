// Many clients at once on one service. Each plants a word of its own, and must hear that word and no other.
// The site answers `Hello WORD` at /WORD, and the served `greet` spec reads that for its var `who`.

const WORD = /c\d+r\d+z/g;
/** One round in this many also runs a spec. */
const RUN_EVERY = 4;

export async function crowd({ url, token, site, clients, seconds }) {
  const outcome = { pages: 0, runs: 0, refusedRuns: 0, requests: 0, wrong: [], errors: [] };
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    outcome.requests++;
    return response.json();
  };

  async function round(word, runsSpec) {
    const check = (answer, heard) => {
      const words = JSON.stringify(answer).match(WORD) ?? [];
      if (!answer.ok) outcome.errors.push(answer.error);
      else if (words.some((each) => each !== word) || (heard && !String(heard(answer)).includes(word)))
        outcome.wrong.push({ word, answer });
    };
    const page = `/pages/${word}`;
    check(await call('POST', '/pages', { url: `${site}/${word}`, alias: word }), (answer) => answer.url);
    const plant = '(word) => { document.cookie = `${word}=1`; return document.cookie }';
    check(await call('POST', `${page}/eval`, { eval: plant, with: word }), (answer) => answer.result);
    check(await call('GET', `${page}/text`), (answer) => answer.text);
    check(await call('DELETE', page));
    outcome.pages++;
    if (!runsSpec) return;

    let run = await call('POST', '/runs', { spec: 'greet', vars: { who: word } });
    if (run.error?.code === 'TOO_MANY_RUNS') return void outcome.refusedRuns++;
    while (run.status === 'running') run = await call('GET', `/runs/${run.run}?wait=25`);
    check(run, (answer) => answer.data?.greeting);
    outcome.runs++;
  }

  const end = Date.now() + seconds * 1000;
  const working = Array.from({ length: clients }, async (_, client) => {
    for (let count = 0; Date.now() < end; count++)
      await round(`c${client}r${count}z`, (client + count) % RUN_EVERY === 0);
  });
  await Promise.all(working);
  return { ...outcome, pagesLeft: (await call('GET', '/pages')).pages.length };
}
