import { useWorld } from 'hookwright/react';
import { useState } from 'react';
import { loadColony, saveColony } from '../game/saves.ts';
import { Button } from './Button.tsx';

const KEY = 'hookwright-colony';

function stored(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** The buttons for the one saved colony, and what came of pressing them. */
export function Saves({ canSave = false }: { canSave?: boolean }) {
  const world = useWorld();
  const [note, setNote] = useState('');
  const [isAsking, setAsking] = useState(false);

  function attempt(verb: string, done: string, run: () => void): void {
    setAsking(false);
    try {
      run();
      setNote(done);
    } catch (error) {
      setNote(`Could not ${verb}: ${error instanceof Error ? error.message : error}`);
    }
  }

  function save(): void {
    if (stored() !== null && !isAsking) {
      setAsking(true);
      setNote('There is a saved colony already. Replace it?');
      return;
    }
    attempt('save', 'Saved.', () => localStorage.setItem(KEY, btoa(String.fromCharCode(...saveColony(world)))));
  }

  function load(): void {
    attempt('load', 'Loaded.', () =>
      loadColony(
        world,
        Uint8Array.from(atob(stored() ?? ''), (char) => char.charCodeAt(0)),
      ),
    );
  }

  return (
    <>
      {canSave && <Button onClick={save}>{isAsking ? 'Replace' : 'Save'}</Button>}
      <Button disabled={stored() === null} onClick={load}>
        Load
      </Button>
      <p role="status">{note}</p>
    </>
  );
}
