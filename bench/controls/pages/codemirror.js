import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';
import { controlName, keep, root } from './form.js';

const DOCUMENTS = { code: '// Write here', long: 'old();\n'.repeat(300) };

root.innerHTML = '<h2>Script</h2>';
new EditorView({
  doc: DOCUMENTS[controlName],
  parent: root,
  extensions: [
    basicSetup,
    javascript(),
    EditorView.theme({ '&': { height: '200px' } }),
    EditorView.updateListener.of(({ state }) => keep(state.doc.toString())),
  ],
});
