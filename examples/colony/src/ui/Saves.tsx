import { useResource, useWorld } from 'hookwright/react';
import { useState, useSyncExternalStore } from 'react';
import { History } from '../game/history.ts';
import { loadColony, saveColony } from '../game/saves.ts';
import { Button } from './Button.tsx';
import { Question } from './Question.tsx';

const KEY = 'hookwright-colony';

function stored(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** Hears what other tabs store. */
function subscribe(listener: () => void): () => void {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

function whyNotSaved(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  return isFull ? 'the browser’s storage is full' : 'the browser blocks this site’s storage';
}

/** The buttons for the one saved colony, and what came of pressing them. `inPlay`: a colony is on, which can be saved or lost. */
export function Saves({ inPlay = false }: { inPlay?: boolean }) {
  const world = useWorld();
  const saved = useSyncExternalStore(subscribe, stored);
  const orders = useResource(History, ({ at }) => at);
  const [note, setNote] = useState<{ text: string; orders: number } | null>(null);
  const [replacing, setReplacing] = useState<{ old: string; text: string } | null>(null);
  const [isLoading, setLoading] = useState(false);
  // "Saved." is true only until the next order or undo.
  if (note !== null && note.orders !== orders) setNote(null);

  /** `agreed` is the save that the player has agreed to lose, if any. */
  function save(agreed: string | null): void {
    const old = stored();
    if (old !== null && old !== agreed) {
      const news = agreed === null ? 'There is a saved colony already.' : 'Another tab has just saved a colony.';
      setReplacing({ old, text: `${news} Replace it?` });
      return;
    }
    try {
      localStorage.setItem(KEY, btoa(String.fromCharCode(...saveColony(world))));
      setNote({ text: 'Saved.', orders });
    } catch (error) {
      setNote({ text: `Could not save: ${whyNotSaved(error)}.`, orders });
    }
  }

  function load(): void {
    const text = stored() ?? '';
    try {
      loadColony(
        world,
        Uint8Array.from(atob(text), (char) => char.charCodeAt(0)),
      );
      setNote({ text: 'Loaded.', orders });
    } catch {
      setNote({ text: 'Could not load: the saved colony is damaged.', orders });
    }
  }

  return (
    <>
      {inPlay && <Button onClick={() => save(null)}>Save</Button>}
      <Button disabled={saved === null} onClick={() => (inPlay ? setLoading(true) : load())}>
        Load
      </Button>
      <p role="status">{note?.text}</p>
      {replacing && (
        <Question
          key={replacing.old}
          text={replacing.text}
          verb="Replace"
          onAgree={() => save(replacing.old)}
          onClose={() => setReplacing(null)}
        />
      )}
      {isLoading && (
        <Question
          text="Go back to the saved colony? What you have not saved will be lost."
          verb="Go back"
          onAgree={load}
          onClose={() => setLoading(false)}
        />
      )}
    </>
  );
}
