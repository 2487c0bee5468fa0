import * as monaco from 'monaco-editor';
import { controlName, keep, root } from './form.js';

// The language services are left out: typing, closing brackets and indenting need no worker.
self.MonacoEnvironment = { getWorker: () => new Worker('data:text/javascript,') };

const OPTIONS = {
  code: { language: 'javascript', value: '// Write here' },
  long: { language: 'python', value: 'pass\n'.repeat(100) },
  textarea: { language: 'javascript', value: '// Write here', editContext: false },
  'read-only': { language: 'javascript', value: '// Locked', readOnly: true },
};

root.innerHTML = '<h2>Script</h2><div style="height: 200px; border: 1px solid"></div>';
const editor = monaco.editor.create(root.lastChild, OPTIONS[controlName]);
keep(editor.getValue());
editor.onDidChangeModelContent(() => keep(editor.getValue()));
