// What each application holds before a goal. The second set differs, so that a stale choice is a wrong one.

const USERS = [
  ['mara', 'Mara', 'Lindqvist'],
  ['tomas', 'Tomas', 'Okafor'],
  ['yuki', 'Yuki', 'Brandt'],
];
const GROUPS = ['Editors', 'Interns', 'Auditors'];

const INVOICES = [
  [
    ['Mill Road Cycles', 'Sent', 920],
    ['Quince Bakery', 'Draft', 75],
    ['North Pier Hotel', 'Sent', 410],
    ['Alder Joinery', 'Draft', 33],
  ],
  [
    ['Mill Road Cycles', 'Sent', 20],
    ['Quince Bakery', 'Draft', 640],
    ['North Pier Hotel', 'Sent', 1300],
    ['Alder Joinery', 'Draft', 95],
  ],
];

const CLAIMS = [
  [
    ['Hotel in Leeds', 'Travel', 130],
    ['Style guide', 'Books', 25],
  ],
  [
    ['Style guide', 'Books', 28],
    ['Ferry to Cork', 'Travel', 74],
    ['Client dinner', 'Meals', 96],
  ],
];

export const SEED = {
  django(site) {
    site.reset();
    const users = USERS.map(
      ([name, first, last]) =>
        `insert into auth_user (password, is_superuser, username, first_name, last_name, email, is_staff, is_active, date_joined)
         values ('!', 0, '${name}', '${first}', '${last}', '${last.toLowerCase()}@example.org', 0, 1, '2026-05-04 09:00:00');`,
    );
    site.runSql(
      [...users, ...GROUPS.map((name) => `insert into auth_group (name) values ('${name}');`)].join('\n'),
    );
  },
  async 'react-admin'(site, set) {
    site.reset();
    for (const [customer, status, amount] of INVOICES[set])
      await fetch(`${site.url}/api/invoices`, {
        method: 'POST',
        body: JSON.stringify({ customer, status, amount }),
      });
  },
  streamlit: (site, set) =>
    site.reset(CLAIMS[set].map(([description, category, amount]) => ({ description, category, amount }))),
  'node-red': (site) => site.reset(),
};
