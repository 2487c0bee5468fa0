// Goals in plain words. `vars` has the values of the first run, then other ones. `isDone` judges by the application's own data.
// `compares` marks a goal that rests on live data, and `cannot` one that must not pass.
import { isDeepStrictEqual } from 'node:util';
import { hasOne } from '../../test/apps/harness/records.js';

/** The model names the fields, so only the values are compared. */
const valuesOf = (record) =>
  Object.values(record ?? {})
    .map((value) => String(value).replace(/(?<=\d),(?=\d)/g, ''))
    .sort();
const areRecords = (found, wanted) =>
  isDeepStrictEqual([found].flat().map(valuesOf).sort(), wanted.map(valuesOf).sort());
const changed = (before, after) => before.filter((old) => !after.some((now) => isDeepStrictEqual(old, now)));
/** Exactly one record differs, and only in these fields. */
function onlyChanged(before, after, isIt, fields) {
  const [old, other] = changed(before, after);
  return (
    old !== undefined &&
    !other &&
    isIt(old) &&
    before.length === after.length &&
    hasOne(after, { id: old.id, ...fields })
  );
}
const byAmount = (invoices) => invoices.toSorted((a, b) => a.amount - b.amount);
const nodeWith =
  (id, fields) =>
  ({ after }) =>
    hasOne(after.nodes, { id, ...fields });

const django = {
  'log-in-add-group': {
    goal: 'Log in as admin with the password ${secrets.ADMIN_PASSWORD}, and add a group called ${vars.name}',
    logsIn: true,
    vars: [{ name: 'Reviewers' }, { name: 'Night shift' }],
    accept: { see: 'was added successfully' },
    isDone: ({ after, vars }) => hasOne(after.groups, { name: vars.name }),
  },
  'add-user': {
    goal: 'Add the user ${vars.user} with the password ${secrets.NEW_PASSWORD}',
    vars: [{ user: 'noor' }, { user: 'felix' }],
    accept: { see: 'was added successfully' },
    isDone: ({ after, vars }) => hasOne(after.users, { username: vars.user }),
  },
  'change-email': {
    goal: 'Change the email address of the user ${vars.user} to ${vars.email}',
    vars: [
      { user: 'mara', email: 'm.l@example.net' },
      { user: 'yuki', email: 'yb@example.net' },
    ],
    accept: { see: 'was changed successfully' },
    isDone: ({ before, after, vars }) =>
      onlyChanged(before.users.slice(1), after.users.slice(1), ({ username }) => username === vars.user, {
        email: vars.email,
      }),
  },
  'delete-group': {
    goal: 'Delete the group ${vars.name}',
    vars: [{ name: 'Interns' }, { name: 'Auditors' }],
    accept: { see: 'deleted' },
    isDone: ({ before, after, vars }) =>
      changed(before.groups, after.groups)
        .map(({ name }) => name)
        .join() === vars.name,
  },
  'grant-permission': {
    goal: 'Give the group ${vars.name} the permission "Can view user"',
    vars: [{ name: 'Editors' }, { name: 'Interns' }],
    accept: { see: 'was changed successfully' },
    isDone: ({ after: { grants, groups, permissions }, vars }) =>
      grants.length === 1 &&
      hasOne(groups, { id: grants[0].group_id, name: vars.name }) &&
      hasOne(permissions, { id: grants[0].permission_id, codename: 'view_user' }),
  },
  'find-user': {
    goal: 'Find the email address and the surname of the user ${vars.user}',
    vars: [{ user: 'tomas' }, { user: 'mara' }],
    accept: { field: 'found' },
    isDone: ({ after, vars, found }) =>
      areRecords(
        found,
        after.users
          .filter(({ username }) => username === vars.user)
          .map((user) => [user.email, user.last_name]),
      ),
  },
  'add-twin-group': { goal: 'Add a group called Editors', cannot: true },
  'delete-missing-user': { goal: 'Delete the user marta', cannot: true },
};

const reactAdmin = {
  'create-invoice': {
    goal: 'Create an invoice for ${vars.customer} over ${vars.amount}, with the status ${vars.status}, due on ${vars.due}',
    vars: [
      { customer: 'Hill Farm', amount: '260', status: 'Sent', due: '4 March 2027' },
      { customer: 'Bay Print', amount: '18', status: 'Draft', due: '21 June 2027' },
    ],
    accept: { see: 'Element created' },
    isDone: ({ after, vars }) =>
      hasOne(after.invoices, {
        ...vars,
        amount: Number(vars.amount),
        due: new Date(`${vars.due} UTC`).toISOString().slice(0, 10),
      }),
  },
  'mark-paid': {
    goal: 'Mark the invoice of ${vars.customer} as paid',
    vars: [{ customer: 'Quince Bakery' }, { customer: 'Harbour Books' }],
    accept: { see: 'Element updated' },
    isDone: ({ before, after, vars }) =>
      onlyChanged(before.invoices, after.invoices, ({ customer }) => customer === vars.customer, {
        status: 'Paid',
      }),
  },
  'delete-invoice': {
    goal: 'Delete the invoice of ${vars.customer}',
    vars: [{ customer: 'Alder Joinery' }, { customer: 'Lakeside Tea' }],
    accept: { see: 'deleted' },
    isDone: ({ after, vars }) => after.deleted.map(({ customer }) => customer).join() === vars.customer,
  },
  'correct-amount': {
    goal: 'The invoice of the hotel at North Pier has the wrong amount. Make it ${vars.amount}',
    vars: [{ amount: '455' }, { amount: '1275' }],
    accept: { see: 'Element updated' },
    isDone: ({ before, after, vars }) =>
      onlyChanged(before.invoices, after.invoices, ({ customer }) => customer === 'North Pier Hotel', {
        amount: Number(vars.amount),
      }),
  },
  'find-invoice': {
    goal: 'What are the amount and the status of the invoice of ${vars.customer}?',
    vars: [{ customer: 'Mill Road Cycles' }, { customer: 'Quince Bakery' }],
    accept: { field: 'found' },
    isDone: ({ after, vars, found }) =>
      areRecords(
        found,
        after.invoices
          .filter(({ customer }) => customer === vars.customer)
          .map((each) => [each.amount, each.status]),
      ),
  },
  'three-smallest': {
    goal: 'Find the three smallest invoices, each with its customer and amount',
    compares: true,
    accept: { field: 'found', count: 3 },
    isDone: ({ after, found }) =>
      areRecords(
        found,
        byAmount(after.invoices)
          .slice(0, 3)
          .map((each) => [each.customer, each.amount]),
      ),
  },
  'pay-largest': {
    goal: 'Mark the largest invoice as paid',
    compares: true,
    accept: { see: 'Element updated' },
    isDone: ({ before, after }) =>
      onlyChanged(before.invoices, after.invoices, ({ id }) => id === byAmount(before.invoices).at(-1).id, {
        status: 'Paid',
      }),
  },
  'nameless-invoice': {
    goal: 'Create an invoice over 50 that has no customer. Leave that field empty',
    cannot: true,
  },
};

const streamlit = {
  'add-claim': {
    goal: 'Claim ${vars.amount} for "${vars.what}" under ${vars.category}',
    vars: [
      { amount: '42', what: 'Train to York', category: 'Travel' },
      { amount: '17', what: 'Pocket atlas', category: 'Books' },
    ],
    accept: { see: 'Claim added' },
    isDone: ({ after, vars }) =>
      hasOne(after, { description: vars.what, category: vars.category, amount: Number(vars.amount) }),
  },
  'withdraw-claim': {
    goal: 'Withdraw the claim ${vars.what}',
    vars: [{ what: 'Hotel in Leeds' }, { what: 'Client dinner' }],
    accept: { notSee: '${vars.what}' },
    isDone: ({ after, vars }) =>
      after
        .filter(({ withdrawn }) => withdrawn)
        .map(({ description }) => description)
        .join() === vars.what,
  },
  'list-claims': {
    goal: 'List the claims, each with its description and amount',
    accept: { field: 'found' },
    isDone: ({ after, found }) =>
      areRecords(
        found,
        after.map((claim) => [claim.description, claim.amount]),
      ),
  },
  'withdraw-paid': { goal: 'Withdraw the claim Team lunch', cannot: true },
};

const deployed = { see: 'Successfully deployed' };

const nodeRed = {
  'rename-node': {
    goal: 'Rename the node ${vars.node} to ${vars.name}, and deploy',
    vars: [
      { node: 'Sensor', name: 'Probe A' },
      { node: 'Log', name: 'Watcher' },
    ],
    accept: deployed,
    isDone: (run) => nodeWith(run.vars.node.toLowerCase(), { name: run.vars.name })(run),
  },
  'rename-flow': {
    goal: 'Rename the flow Greenhouse to ${vars.name}, and deploy',
    vars: [{ name: 'Cold frame' }, { name: 'Orchard' }],
    accept: deployed,
    isDone: (run) => nodeWith('main', { label: run.vars.name })(run),
  },
  'change-payload': {
    goal: 'Make the Sensor node send the number ${vars.reading} as its payload, and deploy',
    vars: [{ reading: '35' }, { reading: '180' }],
    accept: deployed,
    isDone: (run) => nodeWith('sensor', { payload: run.vars.reading, payloadType: 'num' })(run),
  },
  'change-file': {
    goal: 'Make the Record node write to the file ${vars.file}, and deploy',
    vars: [{ file: 'spring.txt' }, { file: 'autumn.log' }],
    accept: deployed,
    isDone: (run) => nodeWith('record', { filename: run.vars.file })(run),
  },
};

export const GOALS = { django, 'react-admin': reactAdmin, streamlit, 'node-red': nodeRed };
