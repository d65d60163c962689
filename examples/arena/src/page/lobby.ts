// Getting into a room, and out of it: the form, invitations, and a seat kept over a reload.
import { type Connection, join, rejoin } from '../client/connection.js';
import { NO_ANSWER } from '../shared/messages.js';
import { byId, setText } from './dom.js';
import { isRoomRefusal, OUT_OF_DATE, type Refusal, whyEnded, whyRefused } from './problems.js';

/** In `sessionStorage`, only from leaving the page until the next load: a copy of an open tab must not take its seat. */
const TOKEN = 'arena-seat';
const NAME = 'arena-name';
const PATIENCE_MS = 10_000;

const endpoint = new URL('.', location.href).href;
const invitedRoom = (): string | undefined => /^#([\w-]+)$/.exec(location.hash)?.[1];
const setAddress = (room: string): void =>
  history.replaceState(null, '', room ? `#${room}` : location.href.split('#')[0]);

/** The SDK would wait for good. A seat that comes too late is given back. */
function inTime(joining: Promise<Connection>): Promise<Connection> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject({ code: NO_ANSWER });
      joining.then((late) => late.leave()).catch(() => {});
    }, PATIENCE_MS);
    joining.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** `onChange` is given each room that the player enters, and null when it is back in the lobby. */
export function openLobby(onChange: (connection: Connection | null) => void): void {
  const [nameField, playButton] = [byId<HTMLInputElement>('name'), byId<HTMLButtonElement>('play')];
  let current: Connection | null = null;

  function show(problem: string, isBusy: boolean = false): void {
    playButton.disabled = isBusy;
    playButton.textContent = isBusy ? 'Joining…' : 'Play';
    setText('problem', problem);
  }

  function enter(connection: Connection | null): void {
    const previous = current;
    current = connection;
    if (previous?.status !== 'closed') previous?.leave();
    // Nothing takes the focus when a game ends, since a key that is still held would type there, or press it.
    (document.activeElement as HTMLElement | null)?.blur();
    byId('lobby').hidden = connection !== null;
    byId('hud').hidden = connection === null;
    byId('invitation').hidden = true;
    onChange(connection);
    if (!connection) return;
    // The address is now an invitation to this room.
    setAddress(connection.room.roomId);
    connection.room.onLeave((code) => {
      if (current !== connection) return;
      if (connection.error) console.error(connection.error);
      enter(null);
      show(connection.error ? OUT_OF_DATE : whyEnded(code));
    });
  }

  function joinInvited(): Promise<void> {
    sessionStorage.setItem(NAME, nameField.value);
    return inTime(join(endpoint, { name: nameField.value, room: invitedRoom() })).then(enter);
  }

  byId('lobby').addEventListener('submit', (event) => {
    event.preventDefault();
    show('', true);
    joinInvited().catch((refusal: Refusal) => {
      const tryAnother = isRoomRefusal(refusal);
      if (tryAnother) setAddress('');
      show(`${whyRefused(refusal)}${tryAnother ? ' Press Play to join another.' : ''}`);
    });
  });

  function ask(text: string, canAccept: boolean): void {
    byId('invitation').hidden = false;
    byId('accept').hidden = !canAccept;
    byId('decline').hidden = false;
    setText('invitation-text', text);
  }
  // The Back button changes the address too, so the player is asked before a game is dropped.
  addEventListener('hashchange', () => {
    const isElsewhere = invitedRoom() !== undefined && invitedRoom() !== current?.room.roomId;
    if (current && isElsewhere) ask('This address is of another room. Leave this game for it?', true);
    else byId('invitation').hidden = true;
  });
  byId('accept').addEventListener('click', () => {
    ask('Joining…', false);
    byId('decline').hidden = true;
    joinInvited().catch((refusal: Refusal) => ask(whyRefused(refusal), false));
  });
  byId('decline').addEventListener('click', () => {
    byId('invitation').hidden = true;
    setAddress(current?.room.roomId ?? '');
  });

  addEventListener('pagehide', () => {
    if (current) sessionStorage.setItem(TOKEN, current.room.reconnectionToken);
  });
  const token = sessionStorage.getItem(TOKEN);
  sessionStorage.removeItem(TOKEN);
  nameField.value = sessionStorage.getItem(NAME) ?? '';
  // A token starts with its room's id. An invitation to another room comes before the old seat.
  if (token?.startsWith(invitedRoom() ?? '')) {
    show('', true);
    inTime(rejoin(endpoint, token)).then(enter, (refusal: Refusal) => show(whyRefused(refusal, true)));
  } else nameField.focus();
}
