export function find<T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return element;
}

/** A copy of a `<template>`, with text put into the elements that have these classes. */
export function render(template: string, texts: Record<string, string | number>): HTMLElement {
  const copy = find<HTMLTemplateElement>(template).content.cloneNode(true) as DocumentFragment;
  for (const [name, text] of Object.entries(texts)) find(`.${name}`, copy).textContent = String(text);
  return find('*', copy);
}

export function dollars(cents: number): string {
  return (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

export function idInAddress(): string {
  return location.pathname.replace(/.*\//, '');
}

export function get<T>(path: string, query?: URLSearchParams): Promise<T> {
  return send(query ? `/api/${path}?${query}` : `/api/${path}`);
}

export function post<T>(path: string, body?: URLSearchParams): Promise<T> {
  return send(`/api/${path}`, { method: 'POST', body });
}

export function fieldsOf(form: HTMLFormElement): URLSearchParams {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/** Shows the page as busy while it works, and shows what went wrong if it fails. */
export async function attempt(work: () => Promise<void>, button?: HTMLButtonElement): Promise<void> {
  find('#problem').textContent = '';
  find('main').ariaBusy = 'true';
  if (button) button.disabled = true;
  try {
    await work();
  } catch (error) {
    find('#problem').textContent = (error as Error).message;
  } finally {
    find('main').ariaBusy = null;
    if (button) button.disabled = false;
  }
}

export function onSubmit(form: HTMLFormElement, work: (fields: URLSearchParams) => Promise<void>): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void attempt(() => work(fieldsOf(form)), find<HTMLButtonElement>('button', form));
  });
}

async function send<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
