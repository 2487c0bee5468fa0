import { useRef, useState } from 'preact/hooks';
import type { Shot } from '../../core/results.js';
import { fileHref } from './parts.js';

interface Props {
  image: Pick<Shot, 'path'> & Partial<Shot>;
  caption: string;
  tone?: 'passed' | 'failed';
}

/** An image of the run's folder, which a click shows at its full size. */
export function Picture({ image: { path, width, height, target }, caption, tone }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [missing, setMissing] = useState<string>();
  if (missing === path) return <p class="empty">{path} is missing. Keep the run's whole folder together.</p>;

  const picture = (
    <span class="picture">
      <img
        src={fileHref(path)}
        width={width}
        height={height}
        alt={caption}
        onError={() => setMissing(path)}
      />
      {target && width && height && (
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
  const enlarge = () => {
    dialog.current?.showModal();
    dialog.current?.querySelector('.target')?.scrollIntoView({ block: 'center', inline: 'center' });
  };
  return (
    <figure class={tone}>
      <button type="button" class="enlarge" aria-label="Enlarge the screenshot" onClick={enlarge}>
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
