/** Stands in for a network, in both directions. A real game would give the packets to a data channel or a socket. */
export class Link {
  /** In seconds: each packet takes `delay`, and up to `jitter` more. */
  delay = 0.08;
  jitter = 0.03;
  /** The share of packets that never arrive. */
  loss = 0.05;
  private now = 0;
  private flying: { to: number; packet: Uint8Array; due: number }[] = [];

  constructor(private readonly random: () => number = Math.random) {}

  send(to: number, packet: Uint8Array): void {
    if (this.random() < this.loss) return;
    this.flying.push({ to, packet, due: this.now + this.delay + this.jitter * this.random() });
  }

  /** Lets time pass, and hands over what has arrived. */
  deliver(seconds: number, receive: (to: number, packet: Uint8Array) => void): void {
    this.now += seconds;
    const arrived = this.flying.filter(({ due }) => due <= this.now).sort((a, b) => a.due - b.due);
    this.flying = this.flying.filter(({ due }) => due > this.now);
    for (const { to, packet } of arrived) receive(to, packet);
  }
}
