/** Queries across links. The suite in suites/via.ts says what the workload does. */
import type { Workload } from '../harness/timing.js';
import { pickToFront, seededRandom } from '../support/random.js';

export interface ViaLibrary {
  alerted(soldiers: number): Workload;
}

export const SQUAD_SIZE = 10;

/** One library's calls. `E` is its entity. */
export interface Army<E> {
  spawnSquad(): E;
  spawnSoldier(squad: E, number: number): E;
  spawnOther(kind: number): E;
  despawn(entity: E): void;
  setAlert(squad: E, isOn: boolean): void;
  /** Gets the list of the soldiers whose squad is on alert, and gives its length. */
  read(): number;
  /** The sum of the numbers of the soldiers in that list. */
  sum(): number;
}

/** Each soldier is spawned with one each of three other kinds. A third of all are then replaced, in random order. */
export function alertWorkload<E>(soldiers: number, army: Army<E>): Workload {
  const random = seededRandom(1);
  const squads = Array.from({ length: soldiers / SQUAD_SIZE }, () => army.spawnSquad());
  const spawn = (n: number): E =>
    n % 4 === 0 ? army.spawnSoldier(squads[Math.floor(n / 4 / SQUAD_SIZE)], n / 4) : army.spawnOther((n % 4) - 1);
  const entities = Array.from({ length: 4 * soldiers }, (_, n) => spawn(n));
  const numbers = entities.map((_, n) => n);
  const replaced = Math.floor(numbers.length / 3);
  pickToFront(numbers, replaced, random);
  for (let k = 0; k < replaced; k++) army.despawn(entities[numbers[k]]);
  for (let k = 0; k < replaced; k++) spawn(numbers[k]);

  const isAlert = Uint8Array.from(squads, () => random(2));
  for (const [n, squad] of squads.entries()) if (isAlert[n]) army.setAlert(squad, true);
  const total = new Float64Array(1);
  const step = (): void => {
    for (let k = 0; k < squads.length / 100; k++) {
      const n = random(squads.length);
      isAlert[n] ^= 1;
      army.setAlert(squads[n], isAlert[n] === 1);
    }
    total[0] += army.read();
  };
  return { step, checksum: () => total[0] + army.sum() };
}
