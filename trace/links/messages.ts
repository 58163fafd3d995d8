// Finds the send of each message that was received.
import { getOrInsert } from '../../support/maps.ts';
import type { Link, Noted } from './link.ts';
import type { ReceiveNote, SendNote } from './notes.ts';

/** So many sends in a row may have reached no traced code. */
const MOST_SKIPPED = 4096;

class Queue {
  readonly sends: Noted<SendNote>[] = [];
  /** For each receiver, the index of the first send that it has yet to get. */
  readonly #next = new Map<string | undefined, number>();

  take({ digest, receiver }: ReceiveNote): Noted<SendNote> | undefined {
    const agrees = ({ note }: Noted<SendNote>): boolean =>
      digest === undefined || note.digest === undefined || digest === note.digest;
    if (this.sends[0]?.note.isStanding) return this.sends.findLast(agrees);
    const first = this.#next.get(receiver) ?? 0;
    for (let at = first; at < Math.min(this.sends.length, first + MOST_SKIPPED); at++) {
      if (!agrees(this.sends[at])) continue;
      this.#next.set(receiver, at + 1);
      return this.sends[at];
    }
    return undefined;
  }
}

/** Where the two ends cannot be matched path by path, the whole value depends on all that was sent. */
function pairsOf(send: SendNote, receive: ReceiveNote): Pick<Link, 'origins' | 'steps'> {
  const { origins, names } = send;
  const { steps } = receive;
  if (names !== undefined && receive.names !== undefined) {
    const named = receive.names.map((name) => (names.includes(name) ? origins[names.indexOf(name) + 1] : 0));
    return { origins: [origins[0], ...named], steps };
  }
  const isAlike = send.digest !== undefined && receive.digest !== undefined && origins.length === steps.length;
  return isAlike ? { origins, steps } : { origins, steps: origins.map(() => steps[0]) };
}

/** It is told of the notes in the order of their times. */
export class Messages {
  readonly links: Link[] = [];
  readonly #queues = new Map<string, Queue>();

  #queueOf(channel: string): Queue {
    return getOrInsert(this.#queues, channel, () => new Queue());
  }

  send(sent: Noted<SendNote>): void {
    this.#queueOf(sent.note.channel).sends.push(sent);
  }

  receive({ stream, note }: Noted<ReceiveNote>): void {
    const sent = this.#queueOf(note.channel).take(note);
    if (sent === undefined) return;
    const { ports = [], step } = sent.note;
    if (note.ports?.length === ports.length)
      note.ports.forEach((channel, i) => this.#queues.set(channel, this.#queueOf(ports[i])));
    this.links.push({ from: sent.stream, to: stream, ...pairsOf(sent.note, note), time: note.time, settles: step });
  }

  /** Some notes of this channel are lost, so its order no longer tells which send is the next. */
  forget(channel: string): void {
    const { sends } = this.#queueOf(channel);
    if (!sends[0]?.note.isStanding) this.#queues.delete(channel);
  }
}
