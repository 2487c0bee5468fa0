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
