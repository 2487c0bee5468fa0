import { CONFIRMATION, formsOf } from '../site/order.js';

const VERBS = { textbox: 'fill', checkbox: 'check', button: 'click' };

/** Plans the form on the page, all at once as the prompt asks, and judges by what the evidence shows. */
export function answerTaskrun({ last }) {
  const claim = /^Claim: (.*)/m.exec(last)?.[1];
  return claim ? judge(claim, last) : { purpose: 'plan', reply: plan(last) };
}

function plan(page) {
  const numberOf = ({ role, name }) => Number(new RegExp(`\\[(\\d+)\\] ${role} "${name}"`).exec(page)?.[1]);
  const forms = formsOf();
  const form = forms.find((controls) => controls.every(numberOf));
  if (!form && !page.includes(CONFIRMATION)) throw new Error(`No form is in this prompt:\n${page}`);
  const steps = (form ?? []).map((control) => ({
    name: control.name,
    on: numberOf(control),
    do: VERBS[control.role],
    text: control.role === 'textbox' ? control.value : '',
    expect: '',
    compared: false,
  }));
  return { steps, finished: form !== forms[0], note: '' };
}

function judge(claim, evidence) {
  const isStep = claim.startsWith('This step worked');
  const quote = [CONFIRMATION, ...(isStep ? ['Order, part 2'] : [])].find((line) => evidence.includes(line));
  return {
    purpose: isStep ? 'judge a step' : 'judge the goal',
    reply: { quote: quote ?? '', reason: 'It is what the page shows.', answer: quote ? 'yes' : 'unsure' },
  };
}
