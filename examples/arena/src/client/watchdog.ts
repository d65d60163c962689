import { CloseCode, type Room } from '@colyseus/sdk';
import { PACKET, RECONNECT_SECONDS } from '../shared/messages.js';

/** Silence is counted in beats and not by the clock, so that a page that was frozen does not blame the link. */
const BEATS_PER_SECOND = 4;
const SILENT_BEATS = 6;
/** An attempt to reconnect that is cut short can use up the seat's token, so each has this long. */
const ATTEMPT_BEATS = 5 * BEATS_PER_SECOND;

/** The SDK reconnects only when its socket closes. This notices one that stays open and brings nothing. */
export function watchdog(room: Room, onSilence: () => void, onGiveUp: () => void): () => void {
  let [beats, nextAttempt, isReachable] = [0, 0, false];
  room.onMessage(PACKET, () => ([beats, nextAttempt, isReachable] = [0, 0, false]));
  room.onDrop(() => (nextAttempt = beats + ATTEMPT_BEATS));
  const health = new URL('../__healthcheck', room.connection.url?.replace(/^ws/, 'http'));

  const timer = setInterval(() => {
    if (++beats < SILENT_BEATS) return;
    if (beats > RECONNECT_SECONDS * BEATS_PER_SECOND) return onGiveUp();
    onSilence();
    const { ws } = room.connection.transport as unknown as { ws: WebSocket };
    if (beats < nextAttempt || ws.readyState > ws.OPEN) return;
    // While the whole link is down, the socket may yet recover. It is given up once a new request gets through.
    if (isReachable) {
      ws.onmessage = null;
      room.connection.close(CloseCode.MAY_TRY_RECONNECT);
    } else if (beats % 2 === 0) {
      const hear = (): boolean => (isReachable = beats >= SILENT_BEATS);
      fetch(health, { signal: AbortSignal.timeout(2000) }).then(hear, () => {});
    }
    isReachable = false;
  }, 1000 / BEATS_PER_SECOND);
  const stop = (): void => clearInterval(timer);
  room.onLeave(stop);
  return stop;
}
