// What a person does for twelve jobs. Each has the name of the flow in test/apps that says when it is done.
import { fileURLToPath } from 'node:url';

export const ID = 'North';
const RECEIPT = fileURLToPath(new URL('../../test/apps/streamlit/receipt.txt', import.meta.url));

async function logIn({ page, type, click }, { ADMIN_PASSWORD }) {
  await type('Username', 'admin');
  await page.keyboard.press('Tab');
  await page.keyboard.type(ADMIN_PASSWORD);
  await click('button', 'Log in');
}

async function rename({ page, type, click, sees }, shape, name) {
  await shape.dblclick();
  await type(page.locator('#node-input-name'), name);
  await click('button', 'Done');
  await page.locator('.red-ui-tray').waitFor({ state: 'detached' });
  await page.getByText('Deploy', { exact: true }).click();
  await sees('Successfully deployed');
}

export const JOBS = {
  django: {
    path: '/admin/',
    async 'add-group'(person, secrets) {
      const { page, type, click, sees } = person;
      await logIn(person, secrets);
      await page.getByRole('row', { name: 'Groups' }).getByText('Add').click();
      await type('Name', `Managers ${ID}`);
      await click('button', 'Choose all permissions');
      await click('button', 'Save');
      await sees('was added successfully');
    },
    async 'add-user'(person, secrets) {
      const { page, type, click, sees } = person;
      await logIn(person, secrets);
      await click('link', 'Users');
      await click('link', 'Add user');
      await type('Username', `user-${ID}`);
      await type('Password', secrets.NEW_PASSWORD);
      await type('Password confirmation', secrets.NEW_PASSWORD);
      await page.keyboard.press('Enter');
      await type('Email address', `${ID}@example.com`);
      await page.getByText('Staff status').click();
      await click('button', 'Save');
      await sees('was changed successfully');
    },
    async 'delete-group'(person, secrets) {
      const { page, type, click, sees } = person;
      await logIn(person, secrets);
      await click('link', 'Groups');
      await click('link', 'Add group');
      await type('Name', `Interns ${ID}`);
      await click('button', 'Save');
      await page
        .getByRole('row', { name: `Interns ${ID}` })
        .getByRole('checkbox')
        .click();
      await page.getByLabel('Action:').click();
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
      await click('button', 'Go');
      await click('button', 'Yes, I’m sure');
      await sees('Successfully deleted');
    },
  },
  'react-admin': {
    path: '/#/invoices',
    async create({ page, type, click, sees }) {
      await click('link', 'Create');
      await type('Customer', `Hill Farm ${ID}`);
      await page.getByRole('combobox').click();
      await click('option', 'Sent');
      await type('Amount', '12');
      await page.keyboard.press('Tab');
      await page.keyboard.type('03042027');
      await click('button', 'Save');
      await sees('Element created');
    },
    async edit({ page, type, click, sees }) {
      await page.getByText('Harbour Books').click();
      await type('Customer', `Harbour Books ${ID}`);
      await click('button', 'Save');
      await sees('Element updated');
    },
    async 'delete-from-list'({ page, type, click, sees }) {
      await click('link', 'Create');
      await type('Customer', `Duplicate ${ID}`);
      await click('button', 'Save');
      await sees('Element created');
      await click('menuitem', 'Invoices');
      await page
        .getByRole('row', { name: `Duplicate ${ID}` })
        .getByRole('checkbox')
        .click();
      await click('button', 'Delete');
      await sees('Element deleted');
    },
  },
  streamlit: {
    path: '/',
    async 'add-claim'({ page, type, click }) {
      await type('Description', `Train ${ID}`);
      await page.getByRole('combobox').click();
      await click('option', 'Travel');
      await type('Amount', '42');
      await click('button', 'Add claim');
      await page
        .getByRole('cell', { name: `Train ${ID}` })
        .or(page.getByText(`Train ${ID}`))
        .first()
        .waitFor();
    },
    async 'attach-receipt'({ page, type, click, upload, sees }) {
      await type('Description', `Taxi ${ID}`);
      await upload(page.getByRole('button', { name: /Upload|Browse/ }).last(), RECEIPT);
      await sees('receipt.txt');
      await page.waitForLoadState('networkidle');
      await click('button', 'Add claim');
      await sees('Showing 2 of 2');
    },
    async withdraw({ type, click, sees }) {
      await type('Description', `Mistake ${ID}`);
      await click('button', 'Add claim');
      await sees('Showing 2 of 2');
      await type('Claim to withdraw', `Mistake ${ID}`);
      await click('button', 'Withdraw');
      await sees('Showing 1 of 1');
    },
  },
  'node-red': {
    path: '/',
    'rename-node': (person) =>
      rename(person, person.page.locator('#sensor .red-ui-flow-node'), `Sensor ${ID}`),
    'rename-flow': (person) =>
      rename(person, person.page.locator('#red-ui-tab-main a').first(), `Greenhouse ${ID}`),
    async inject({ page, sees }) {
      await page.locator('#sensor .red-ui-flow-node-button-button').click({ position: { x: 5, y: 8 } });
      await sees('Successfully injected');
    },
  },
};
