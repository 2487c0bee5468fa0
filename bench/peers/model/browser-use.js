import { CONFIRMATION, formsOf } from '../site/order.js';

/** Plans the form on the page, all at once, as for taskrun. Its five actions are as many as a step may have. */
export function answerBrowserUse({ text }) {
  if (text.includes('You are an expert judge'))
    return { purpose: 'judge the goal', reply: { verdict: text.includes(CONFIRMATION) } };
  const action = plan(text.slice(text.lastIndexOf('<browser_state>')));
  return { purpose: 'plan', reply: { evaluation_previous_goal: '', memory: '', next_goal: '', action } };
}

function plan(page) {
  if (page.includes(CONFIRMATION)) return [{ done: { text: CONFIRMATION, success: true } }];
  const indexOf = ({ role, name }) => {
    const line = role === 'button' ? `button.*\\s+${name}` : `input.* name=${name}`;
    return Number(new RegExp(`\\[(\\d+)\\]<${line}`).exec(page)?.[1]);
  };
  const form = formsOf().find((controls) => controls.every(indexOf));
  if (!form) throw new Error(`No form is in this prompt:\n${page}`);
  return form.map((control) => {
    const index = indexOf(control);
    return control.role === 'textbox' ? { input: { index, text: control.value } } : { click: { index } };
  });
}
