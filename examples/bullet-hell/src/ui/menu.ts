import { type App, PostUpdate, system } from 'hookwright';
import { Settings } from '../game/components.js';
import { livesReader } from '../game/player.js';
import { type Banner, showBanner } from './banner.js';
import { element, onPress, show, tell } from './page.js';
import { Questions } from './questions.js';
import { SaveMenu } from './save-menu.js';

const LIMITS = [250, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];
const PAUSED: Banner = { headline: 'Paused', buttons: ['resume'] };
const GAME_OVER: Banner = { headline: 'Game over', buttons: ['again'] };

/** The buttons and the banner. They act between frames, where the world may be changed directly. */
export function menu(app: App): void {
  const { world } = app;
  const questions = new Questions(app);
  const saves = new SaveMenu(app, questions);
  const lives = livesReader(world);
  bindSettings(app);

  /** These buttons take back a question, and clear the status line. */
  const bind = (ids: string[], act: () => void): void => {
    for (const id of ids) {
      onPress(id, () => {
        questions.withdraw();
        tell('');
        act();
      });
    }
  };
  bind(['pause', 'resume'], () => {
    app.timeScale = app.timeScale === 0 ? 1 : 0;
  });
  bind(['restart', 'again'], () => saves.restart());
  bind(['load'], () => saves.load());
  onPress('save', () => {
    tell('');
    saves.save();
  });
  onPress('keep', () => questions.answer(false));
  onPress('replace', () => questions.answer(true));

  // A player who cannot see the game should not lose it. A phone may take the graphics away at any time.
  const pause = (): void => {
    app.timeScale = 0;
  };
  document.addEventListener('visibilitychange', () => document.hidden && pause());
  element('field').addEventListener('webglcontextlost', () => {
    pause();
    tell('The graphics were lost. Save, then reload.', 'failure');
  });
  element('field').addEventListener('webglcontextrestored', () => tell(''));

  const showMenu = system('showMenu', () => () => {
    const over = lives() === 0;
    const paused = app.timeScale === 0 && !over;
    element('replace').toggleAttribute('disabled', !questions.isReady);
    showBanner(questions.banner ?? (over ? GAME_OVER : paused ? PAUSED : null));
    show('pause-label', paused ? 'Resume' : 'Pause');
    element('pause').toggleAttribute('disabled', over);
  });
  app.addSystems(PostUpdate, showMenu);
}

function bindSettings({ world }: App): void {
  const settings = world.resource(Settings);

  const limit = element<HTMLInputElement>('limit');
  limit.max = String(LIMITS.length - 1);
  const readLimit = (): void => {
    settings.bulletLimit = LIMITS[limit.valueAsNumber];
    limit.ariaValueText = String(settings.bulletLimit);
    show('limit-shown', settings.bulletLimit);
  };
  limit.addEventListener('input', readLimit);
  readLimit();

  const invincible = element<HTMLInputElement>('invincible');
  invincible.addEventListener('change', () => {
    settings.invincible = invincible.checked;
  });
}
