import { pdf } from '../support/pdf.js';
import { pairs } from './pairs.js';

const pair = pairs({ patience: '2s' });

const receipt = (body: Buffer | string) => ({
  page: '<a href=/receipt.pdf download>Receipt</a>',
  routes: {
    '/receipt.pdf': (_request, response) =>
      void response.writeHead(200, { 'content-type': 'application/pdf' }).end(body),
  },
});
pair('a login page is saved as the receipt', {
  spec: `
    steps: [{ download: Receipt, save: file }]
    accept: { field: file.bytes, min: 10 }`,
  done: receipt(pdf('Paid')),
  looksDone: receipt('<!doctype html><title>Log in</title>'),
  code: 'ACTION_FAILED',
  message: 'is a web page',
});

const saving = (says: string) => ({
  page: `<button onclick="box.showModal()">Save</button><button onclick="document.body.append('Finished')">Next</button>
    <dialog id=box>${says} <button onclick="box.close()">Close</button></dialog>`,
});
pair('a dialog that reports a failure looks like a promotion', {
  spec: `
    steps: [{ click: Save }, { click: Next }]
    accept: { see: Finished }`,
  done: saving('Get 10% off with our coupon'),
  looksDone: saving('We could not apply the coupon'),
  code: 'TARGET_COVERED',
  message: 'could not apply',
});

const copying = (second: string) => ({
  page: `<button onclick="navigator.clipboard.writeText('https://a.test/1')">One</button><button onclick="${second}">Two</button>`,
});
pair('the clipboard still holds the last link', {
  spec: `
    steps: [{ click: One }, { clipboard: one }, { click: Two }, { clipboard: two }]
    accept: { field: two, contains: a.test }`,
  done: copying("navigator.clipboard.writeText('https://a.test/2')"),
  looksDone: copying(''),
  code: 'ACTION_FAILED',
});
