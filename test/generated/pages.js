// The site's HTML. What the editor does is in browser/.

const page = (task, title, body) => `<!doctype html><html lang="en"><meta charset="utf-8">
  <meta name="color-scheme" content="${task.scheme}"><title>${title}</title>${body}`;

const CONTROLS = {
  click: () => '<label>Place <input id="place" value="Oslo"></label> <button id="control">Save</button>',
  press: () => '<label>Place <input id="control" value="Oslo"></label>',
  fill: () => '<label>Place <input id="control" value="Oslo"></label>',
  select: (sent) => `<label for="control">Category</label>
    <select id="control"><option>Meals<option ${sent ? 'selected' : ''}>Travel</select>`,
  check: (sent) => `<label><input id="control" type="checkbox" ${sent ? 'checked' : ''}> Billable</label>`,
  upload: () => '<label>Receipt <input id="control" type="file"></label>',
  drag: () => `<style>.lane { display: inline-block; vertical-align: top; width: 200px; height: 80px; border: 1px solid }</style>
    <div class="lane"><div id="control" draggable="true">Book the train</div></div> <div class="lane" id="done"></div>`,
  eval: () => '<label>Place <input id="place" value="Oslo"></label>',
};

/** The page that writes. `sent` makes it the answer to its own form. */
export function editor(task, origins, sent = false) {
  const plan = {
    ...task,
    sent,
    api: task.host === 'own' ? '' : origins.otherSite,
    thirdParty: origins.otherSite,
    // The twin has time enough that a busy machine cannot make it give up.
    patienceMs: task.loss === 'aborted' ? (task.lost ? task.abortMs : 60_000) : undefined,
  };
  return page(
    task,
    'Trip notes',
    `<main hidden>
      <h1>Trip notes</h1>
      <div>${CONTROLS[task.verb](sent)}</div>
      <table><tr><th>Item<th>Remark<tr><td>Bicycle<td>${task.words === 'none' ? 'Blue' : task.words}</table>
      <p><label>Filter <input></label> <button id="more">Show details</button> <button id="pin">Pin</button></p>
      <p id="details" hidden>Written by Ann</p>
      <p id="pinned" hidden>Pinned</p>
      <p role="status"></p>
    </main>
    <iframe name="sink" hidden></iframe>
    <script type="application/json" id="plan">${JSON.stringify(plan)}</script>
    <script type="module" src="/browser/editor.js"></script>`,
  );
}

/** `eval` runs in the top frame, so each frame hands its request on to the next. */
const framing = (
  address,
  height,
) => `<iframe src="${address}" width="${height * 2}" height="${height}"></iframe>
  <script>onmessage = window.saveNote = () => frames[0].postMessage('save', '*')</script>`;

/** The first page, where the editor is in a frame or another tab. */
export function workspace(task, origins) {
  const query = `?task=${task.id}`;
  const inner = {
    'same-origin frame': '/editor',
    'cross-origin frame': `${origins.otherPort}/editor`,
    'cross-site frame': `${origins.otherSite}/editor`,
    'nested frame': `${origins.otherPort}/panel`,
  }[task.frame];
  const body = inner
    ? framing(inner + query, 500)
    : `<button onclick="window.open('/editor${query}')">Open the editor</button>`;
  return page(task, 'Workspace', `<h2>Workspace</h2>${body}`);
}

export const panel = (task, origins) =>
  page(task, 'Panel', framing(`${origins.own}/editor?task=${task.id}`, 440));

export const archive = (task) => page(task, 'Archive', '<h1>Earlier trips</h1><p>Paris, in May</p>');

export const receipt = (task) => page(task, 'Note', '<p>Note 7</p>');

export const signIn = (task) =>
  page(
    task,
    'Sign in',
    `<h1>Sign in</h1><form method="post"><label>Email <input name="email"></label>
    <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`,
  );
