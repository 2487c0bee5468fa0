import { sendAll } from './send.js';

self.onmessage = async ({ data: { plan, content } }) => {
  await sendAll(plan, content);
  self.postMessage('sent');
};
