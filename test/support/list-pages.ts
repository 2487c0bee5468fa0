/** Names with runs of identical ones, some of which cross the edge of a page or a view. */
export const names = (count: number) =>
  Array.from({ length: count }, (_, index) =>
    index % 10 >= 3 && index % 10 <= 6 ? 'Green tea' : `Item ${index}`,
  );

export const records = (all: string[]) => ({ rows: all.map((name) => ({ name })) });

/** `/rows?from=N`, which gives `size` names. `trouble` answers in its place from the third batch on. */
export function batches(all: string[], size: number, trouble?) {
  return {
    '/rows': (request, response) => {
      const from = Number(new URL(request.url, 'http://site').searchParams.get('from'));
      if (trouble && from >= 2 * size) return trouble(response);
      return JSON.stringify({ names: all.slice(from, from + size), more: from + size < all.length });
    },
  };
}

export const listPage = (body: string, script: string) => `<title>List</title>
  <style>.row { height: 40px; box-sizing: border-box } #pane { height: 300px; overflow: auto; position: relative }</style>
  <h1>Teas</h1>${body}
  <script type="module">
    const [list, button, pane] = ['#list', 'button', '#pane'].map((selector) => document.querySelector(selector));
    const row = (name) => Object.assign(document.createElement('div'), { className: 'row', textContent: name });
    const get = (from) => fetch('/rows?from=' + from).then((reply) => reply.json()).catch(() => ({ names: [] }));
    ${script}
  </script>`;

/** Hides a failure: the button goes, as it does at the end. */
export const LOAD_MORE = listPage(
  '<div id="list"></div><button>More</button>',
  `const load = async () => { button.hidden = true; const { names, more } = await get(list.children.length); list.append(...names.map(row)); button.hidden = !more };
   button.onclick = load; load()`,
);

export const ENDLESS = listPage(
  '<div id="list"></div><div id="end"></div><footer style="height: 900px">Footer</footer>',
  `let busy, more = true;
   const load = async () => { if (busy || !more) return; busy = true; const got = await get(list.children.length); list.append(...got.names.map(row)); more = got.more; busy = false };
   await load(); new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && load()).observe(document.querySelector('#end'))`,
);

/** A chat's history: it starts at its end, and each batch goes above the others. */
export const upwards = (keepsPlace: boolean) =>
  listPage(
    '<div id="pane" style="overflow-anchor: none"><div id="list"></div></div>',
    `let busy, more = true;
     const load = async () => { if (busy || !more) return; busy = true; const got = await get(list.children.length); list.prepend(...got.names.reverse().map(row)); more = got.more; busy = false; return got.names.length };
     await load(); pane.scrollTop = 1e6;
     pane.onscroll = async () => { const count = pane.scrollTop < 20 && await load(); if (count && ${keepsPlace}) pane.scrollTop += count * 40 }`,
  );

export const listing = (options: string, limit = '30s') => `
  limits: { step: ${limit} }
  extract:
    rows: { each: .row, fields: { name: { as: text } }, ${options} }
  accept: { field: rows, minCount: 1 }`;
