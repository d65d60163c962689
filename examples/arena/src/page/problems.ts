// What to tell a player who is not in a room.
import { CloseCode, ErrorCode } from '@colyseus/sdk';
import { BAD_MESSAGE, NO_ANSWER, NO_MATCHMAKER, RECONNECT_SECONDS } from '../shared/messages.js';

export const OUT_OF_DATE = 'This page does not match the server. Reload it.';
const SEAT_LOST = `Your seat is gone: it is kept for ${RECONNECT_SECONDS} seconds, and only while its room lasts.`;

/** `code` is the one that the room was left with. */
export function whyEnded(code: number): string {
  if (code === CloseCode.SERVER_SHUTDOWN) return 'The server was shut down.';
  if (code === CloseCode.FAILED_TO_RECONNECT) return SEAT_LOST;
  if (code === NO_ANSWER) return `The server has not answered for ${RECONNECT_SECONDS} seconds, so your seat is gone.`;
  if (code === BAD_MESSAGE) return OUT_OF_DATE;
  if (code === CloseCode.WITH_ERROR) return 'The server ended your game after an error.';
  return 'The connection was lost.';
}

export interface Refusal {
  readonly code?: number | string;
  readonly message?: string;
}

/** Whether it is the room that cannot be joined, and another might be. */
export function isRoomRefusal({ code, message }: Refusal): boolean {
  return code === ErrorCode.MATCHMAKE_INVALID_ROOM_ID || /already full|not available/.test(message ?? '');
}

export function whyRefused(refusal: Refusal, isRejoining: boolean = false): string {
  const { code, message = '' } = refusal;
  if (code === NO_ANSWER) return 'The server is not answering. Try again in a moment.';
  if (code === NO_MATCHMAKER) return 'The server cannot seat anybody just now. Try again in a moment.';
  if (isRejoining && (isRoomRefusal(refusal) || code === ErrorCode.MATCHMAKE_EXPIRED)) return SEAT_LOST;
  if (isRoomRefusal(refusal)) return /locked|full/.test(message) ? 'That room is full.' : 'That room has ended.';
  const isFromColyseus = typeof code === 'number' && code >= ErrorCode.MATCHMAKE_NO_HANDLER && code < 1000;
  if (isFromColyseus) return `The server refused: ${message}`;
  return 'The server cannot be reached. It may be down, or you may be offline.';
}
