import { type ComponentProps, type KeyboardEvent as KeyEvent, useEffect, useRef } from 'react';

/** Enter presses a button again at each repeat, and the focus may by then be on another. */
function ignoreRepeats(event: KeyEvent): void {
  if (event.repeat && (event.key === 'Enter' || event.key === ' ')) event.preventDefault();
}

/** A button that a key presses too. Z and Y work with Ctrl as well, and no other key takes a browser's shortcut. */
export function Button({ hotkey, children, ...props }: ComponentProps<'button'> & { hotkey?: string }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      // Where a key types no Latin letter or digit, it goes by its place on a QWERTY keyboard.
      const key = /^\w+$/.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, '');
      const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && (event.shiftKey || !'ZY'.includes(key)));
      if (key !== hotkey || event.repeat || isBrowsers || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      button.current?.click();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [hotkey]);
  return (
    <button type="button" ref={button} aria-keyshortcuts={hotkey} onKeyDown={ignoreRepeats} {...props}>
      {children}
      {hotkey && <kbd aria-hidden>{hotkey}</kbd>}
    </button>
  );
}
