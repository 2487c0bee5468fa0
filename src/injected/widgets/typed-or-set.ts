// Tells text that was typed into an input from text that the page put there.

const lastTyped = new WeakMap<EventTarget, string>();

function onInput({ isTrusted, currentTarget }: Event): void {
  if (isTrusted && currentTarget instanceof HTMLInputElement)
    lastTyped.set(currentTarget, currentTarget.value);
}

export function noteTyping(field: Element): void {
  field.addEventListener('input', onInput);
}

export const holdsTyped = (input: HTMLInputElement) => lastTyped.get(input) === input.value;
