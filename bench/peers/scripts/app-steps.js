// Ten steps in each real application: as a spec has them, and as a Playwright user would write them.

const click = (role, name) => [
  { click: name },
  (page) => page.getByRole(role, { name, exact: true }).click(),
];
const fill = (name, value, written = value) => [
  { fill: name, with: written },
  (page) => page.getByLabel(new RegExp(`^${name}\\W*$`)).fill(value),
];
/** The script has to know that the app moves to another page once it has saved. */
const saveInvoice = [
  { click: 'Save' },
  async (page) => {
    await page.getByRole('button', { name: 'Save' }).click();
    await page.waitForURL(/invoices\/\d+/);
  },
];

export const APPS = {
  'react-admin': {
    path: '/#/invoices',
    steps: [
      click('link', 'Create'),
      fill('Customer', 'Hill Farm'),
      [
        { select: 'Status', with: 'Sent' },
        async (page) => {
          await page.getByRole('combobox', { name: 'Status' }).click();
          await page.getByRole('option', { name: 'Sent' }).click();
        },
      ],
      fill('Amount', '12'),
      fill('Due', '2027-03-04'),
      saveInvoice,
      click('menuitem', 'Invoices'),
      click('link', 'Create'),
      fill('Customer', 'Mill Bakery'),
      saveInvoice,
    ],
    confirmation: 'Element created',
  },
  django: {
    path: '/admin/',
    secrets: ['ADMIN_PASSWORD'],
    steps: [
      fill('Username', 'admin'),
      fill('Password', process.env.ADMIN_PASSWORD, '${secrets.ADMIN_PASSWORD}'),
      click('button', 'Log in'),
      click('link', 'Groups'),
      click('link', 'Add group'),
      fill('Name', 'Interns'),
      click('button', 'Save and add another'),
      fill('Name', 'Managers'),
      click('button', 'Choose all permissions'),
      click('button', 'Save'),
    ],
    confirmation: 'was added successfully',
  },
};
