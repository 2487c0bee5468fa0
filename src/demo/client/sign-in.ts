import { find, onSubmit, post } from './helpers.js';

const [first, second] = [find<HTMLFormElement>('#password-step'), find<HTMLFormElement>('#code-step')];

onSubmit(first, async (fields) => {
  await post('password', fields);
  [first.hidden, second.hidden] = [true, false];
});

onSubmit(second, async (fields) => {
  await post('code', fields);
  location.assign('/expenses');
});
