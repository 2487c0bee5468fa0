/**
 * Runs in every frame, so it may use nothing from outside. BiDi has no command that inserts text, and Playwright
 * sets the field's value instead. That ignores `maxlength`, and React and rich editors do not notice it. This
 * takes the place of that function, and goes through the browser's own editor.
 */
export function replaceInsertText(): void {
  const insertText = (data: string): Element | undefined => {
    let field = document.activeElement;
    while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
    // Playwright then asks that frame.
    if (field?.matches('iframe, frame')) return field;
    // Firefox sends this event only for a person's input.
    const init = { inputType: 'insertText', data, bubbles: true, cancelable: true, composed: true };
    if (field?.dispatchEvent(new InputEvent('beforeinput', init)))
      document.execCommand('insertText', false, data);
    return undefined;
  };
  Object.defineProperty(window, '__pw_bidiInsertText', { get: () => insertText, set() {} });
}
