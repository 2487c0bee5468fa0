import { useRef, useState } from 'preact/hooks';
import type { Shot } from '../../core/results.js';

export function Screenshot({ shot, caption }: { shot: Shot; caption: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [lost, setLost] = useState(false);
  if (lost) return <p class="empty">{shot.path} is missing. Keep shots/ beside this file.</p>;

  const { path, width, height, target } = shot;
  const picture = (
    <span class="picture">
      <img
        src={path.split('/').map(encodeURIComponent).join('/')}
        width={width}
        height={height}
        alt={caption}
        onError={() => setLost(true)}
      />
      {target && (
        <span
          class="target"
          style={{
            left: percent(target.x, width),
            top: percent(target.y, height),
            width: percent(target.width, width),
            height: percent(target.height, height),
          }}
        />
      )}
    </span>
  );
  return (
    <figure>
      <button
        type="button"
        class="enlarge"
        aria-label="Enlarge the screenshot"
        onClick={() => dialog.current?.showModal()}
      >
        {picture}
      </button>
      <figcaption>{caption}</figcaption>
      <dialog ref={dialog} aria-label={caption}>
        <button
          type="button"
          class="close"
          aria-label="Close the screenshot"
          onClick={() => dialog.current?.close()}
        >
          {picture}
        </button>
      </dialog>
    </figure>
  );
}

function percent(part: number, whole: number): string {
  return `${(100 * part) / whole}%`;
}
