import { element, onPress, show } from './page.js';

const BUTTONS = ['resume', 'again', 'keep', 'replace', 'reload'] as const;

export interface Banner {
  readonly headline: string;
  readonly hint?: string;
  /** What the button `replace` says. */
  readonly verb?: string;
  readonly buttons: readonly (typeof BUTTONS)[number][];
}

/** Puts a message over the field, or with null takes it away. */
export function showBanner(banner: Banner | null): void {
  element('banner').toggleAttribute('hidden', banner === null);
  if (banner === null) return;
  show('headline', banner.headline);
  show('hint', banner.hint ?? '');
  show('verb', banner.verb ?? '');
  for (const id of BUTTONS) element(id).toggleAttribute('hidden', !banner.buttons.includes(id));
}

/** For when there is no game to play. */
export function showFailure(headline: string, hint: string): void {
  showBanner({ headline, hint, buttons: ['reload'] });
  element('banner').className = 'failure';
  element('menu').inert = true;
  onPress('reload', () => location.reload());
}
