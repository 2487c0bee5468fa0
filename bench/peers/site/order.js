// The job that every runner is given: ten actions over two forms.

const text = (name, value) => ({ role: 'textbox', name, value });
const box = (name) => ({ role: 'checkbox', name, value: 'on' });
const button = (name) => ({ role: 'button', name });

/** Each order has its own values, so that the site can tell one done twice from two done once. */
export const formsOf = (order = 1) => [
  [
    text('First name', 'Ada'),
    text('Last name', 'Byron'),
    text('Email', `ada${order}@example.com`),
    box('Send me news'),
    button('Continue'),
  ],
  [
    text('Street', `${order} Mill Lane`),
    text('City', 'Leeds'),
    text('Postcode', 'LS1 4AP'),
    box('Accept the terms'),
    button('Place order'),
  ],
];

export const actionsOf = (order) => formsOf(order).flat();

export const CONFIRMATION = 'Your order has been placed';

export const sentenceOf = ({ role, name, value }) =>
  ({ textbox: `fill ${name} with "${value}"`, checkbox: `check ${name}`, button: `click ${name}` })[role];

export const GOAL = `Place an order: ${actionsOf().map(sentenceOf).join(', ')}`;

/** What the site hears when the order is placed. */
export const postsOf = (order) =>
  formsOf(order).map((form, index) => {
    const fields = form.filter(({ value }) => value).map(({ name, value }) => [name, value]);
    return `POST /order/${index + 1} ${new URLSearchParams(fields)}`;
  });

/** An action as a spec writes it. */
export const stepOf = ({ role, name, value }) =>
  ({ textbox: { fill: name, with: value }, checkbox: { check: name }, button: { click: name } })[role];
