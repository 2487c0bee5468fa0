import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { controlName, keep, root } from './form.js';

/** Each control is `[first value, (value, set) => element, value => what Save prints]`. */
export function show(controls, wrap = (element) => element) {
  const [first, render, plain = (value) => value] = controls[controlName];
  function Control() {
    const [value, set] = useState(first);
    keep(value == null ? null : plain(value));
    return render(value, set);
  }
  createRoot(root).render(wrap(<Control />));
}
