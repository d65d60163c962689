import { type Entity, NO_ENTITY } from 'hookwright';
import type { Connection } from '../client/connection.js';
import type { Pilot } from '../client/pilot.js';
import { Downed, Gun, Hold, Player, Position } from '../shared/protocol.js';
import { FULL_ENERGY, FULL_HOLD, TICK_MS } from '../shared/rules.js';
import { byId, setText, textElement } from './dom.js';
import { color } from './shapes.js';

const FEED_LINES = 4;

/** The panels over the field. */
export class Hud {
  private readonly connection: Connection;
  private scores = '';
  private counted = { at: performance.now(), bytes: 0, frames: 0, delays: 0 };

  constructor(private readonly pilot: Pilot) {
    this.connection = pilot.connection;
    const { world } = pilot.connection;
    const nameOf = (player: Entity): HTMLElement => {
      if (!world.has(player, Player)) return textElement('b', 'Somebody');
      const { name, hue } = world.get(player, Player);
      return textElement('b', name, color(hue, 76));
    };
    const feed = byId('feed');
    feed.replaceChildren();
    feed.onanimationend = ({ target }) => (target as HTMLElement).remove();
    world.observe(Downed, (_, { data }) => {
      feed.appendChild(document.createElement('li')).append(nameOf(data.shooter), ' downed ', nameOf(data.victim));
      if (feed.children.length > FEED_LINES) feed.children[0].remove();
    });
  }

  update(): void {
    const { world, player, ship } = this.connection;
    const { gems } = world.get(player, Hold);
    const energy = ship === NO_ENTITY ? 0 : world.get(ship, Gun).energy;
    byId<HTMLProgressElement>('gems').value = gems / FULL_HOLD;
    byId<HTMLProgressElement>('energy').value = energy / FULL_ENERGY;
    setText('gem-count', `${gems} / ${FULL_HOLD}`);
    setText('notice', this.notice(gems));
    this.showScores();
    this.showTraffic();
  }

  private notice(gems: number): string {
    if (this.connection.status === 'reconnecting') return 'The server is not answering. Still trying…';
    if (this.connection.ship === NO_ENTITY) return 'Shot down. A new ship is on its way.';
    return gems === FULL_HOLD ? 'Your hold is full. Follow the arrow to your vault.' : '';
  }

  private showScores(): void {
    const { world, player } = this.connection;
    const rows = [...world.query(Player)].map((one) => ({ ...world.get(one, Player), isOwn: one === player }));
    const scores = JSON.stringify(rows.sort((a, b) => b.score - a.score || a.hue - b.hue));
    if (scores === this.scores) return;
    this.scores = scores;
    const lines = rows.map(({ name, hue, score, isBot, isAway, isOwn }) => {
      const line = document.createElement('li');
      const note = isOwn ? 'you' : isBot ? 'bot' : isAway ? 'away' : '';
      line.classList.toggle('own', isOwn);
      line.append(textElement('span', name, color(hue, 76)), textElement('small', note), textElement('b', `${score}`));
      return line;
    });
    byId('scores').replaceChildren(...lines);
  }

  private showTraffic(): void {
    const { bytes, room, world } = this.connection;
    const now = performance.now();
    this.counted.frames++;
    this.counted.delays += this.pilot.playhead.delay;
    if (now - this.counted.at < 1000) return;
    const rate = (bytes - this.counted.bytes) / (now - this.counted.at);
    const known = world.query(Position).count();
    setText('traffic', `Room ${room.roomId} · ${known} things in view · ${rate.toFixed(1)} kB/s`);
    const roundTrip = `Round trip ${Math.round(room.clock.smoothedRtt()) || '?'} ms`;
    const behind = `others ${Math.round((TICK_MS * this.counted.delays) / this.counted.frames)} ms behind`;
    setText('timing', `${roundTrip} · ${behind} · corrections: ${this.pilot.prediction.corrections}`);
    // The clock ignores a sample of over four times its mean, so it would never follow a link that has become slow.
    (room.clock as { reset?(): void }).reset?.();
    this.counted = { at: now, bytes, frames: 0, delays: 0 };
  }
}
