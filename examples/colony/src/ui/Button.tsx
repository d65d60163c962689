import { type ComponentProps, useEffect, useRef } from 'react';

/** A button that a key presses too. Z and Y work with Ctrl as well, and no other key takes a browser's shortcut. */
export function Button({ hotkey, children, ...props }: ComponentProps<'button'> & { hotkey?: string }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      // Where a key types no Latin letter or digit, it goes by its place on a QWERTY keyboard.
      const key = /^\w+$/.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, '');
      const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && (event.shiftKey || !'ZY'.includes(key)));
      if (key !== hotkey || event.repeat || isBrowsers) return;
      event.preventDefault();
      button.current?.click();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [hotkey]);
  return (
    <button type="button" ref={button} aria-keyshortcuts={hotkey} {...props}>
      {children}
      {hotkey && <kbd aria-hidden>{hotkey}</kbd>}
    </button>
  );
}
