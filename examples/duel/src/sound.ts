/** By `Kind`: the wave, its first and last pitch, its seconds and its loudness. */
const VOICES: readonly [OscillatorType, number, number, number, number][] = [
  ['square', 620, 240, 0.08, 0.025],
  ['sine', 300, 220, 0.05, 0.03],
  ['sawtooth', 120, 480, 0.14, 0.03],
  ['triangle', 900, 1800, 0.18, 0.12],
  ['sawtooth', 220, 50, 0.22, 0.09],
  ['sine', 500, 1100, 0.25, 0.1],
  ['sawtooth', 180, 20, 0.9, 0.14],
];

export class Sound {
  private context: AudioContext | null = null;

  /** A browser allows sound only after a click or a key. */
  setOn(isOn: boolean): void {
    void this.context?.close();
    this.context = isOn ? new AudioContext() : null;
  }

  play(kind: number): OscillatorNode | null {
    const { context } = this;
    if (context === null) return null;
    const [type, first, last, seconds, loudness] = VOICES[kind];
    const end = context.currentTime + seconds;
    const voice = new OscillatorNode(context, { type });
    const volume = new GainNode(context);
    voice.frequency.setValueAtTime(first, context.currentTime).exponentialRampToValueAtTime(last, end);
    volume.gain.setValueAtTime(loudness, context.currentTime).exponentialRampToValueAtTime(0.001, end);
    voice.connect(volume).connect(context.destination);
    voice.start();
    voice.stop(end);
    return voice;
  }
}
