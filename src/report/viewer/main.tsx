import { render } from 'preact';
import { App } from './app.js';
import { readReport } from './blocks.js';

void readReport().then((report) => {
  const root = document.getElementById('app') as HTMLElement;
  root.replaceChildren();
  render(<App report={report} />, root);
});
