import { useEffect, useRef, useState } from 'react';
import { Button } from './Button.tsx';

/** The second press of a double one comes sooner than this, and a considered answer later. */
const PAUSE_MS = 700;

interface Props {
  text: string;
  /** What the button that agrees says. */
  verb: string;
  onAgree(): void;
  /** Called after either answer, before `onAgree`. */
  onClose(): void;
}

/** Asks before something is lost. Enter, Escape and a hasty tap all keep it. */
export function Question({ text, verb, onAgree, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isReady, setReady] = useState(false);
  useEffect(() => {
    dialog.current?.showModal();
    const timer = setTimeout(() => setReady(true), PAUSE_MS);
    return () => clearTimeout(timer);
  }, []);

  /** Closing it first gives the focus back. */
  function close(): void {
    dialog.current?.close();
    onClose();
  }

  function agree(): void {
    close();
    onAgree();
  }

  return (
    <dialog className="card" ref={dialog} aria-label={text} onCancel={close} onClose={onClose}>
      <p>{text}</p>
      <div className="choices">
        <Button onClick={close}>Cancel</Button>
        <Button className="risky" disabled={!isReady} onClick={agree}>
          {verb}
        </Button>
      </div>
    </dialog>
  );
}
