// A message on its way. Within one stream its origins are simply handed over. Between two, each end writes notes, on a
// channel that is named after the connection and the request's number on it. Nothing is added to what is sent.
import { Boundary, type Origin, type StepId } from '../../trace/format.ts';
import type { SendNote } from '../../trace/links/notes.ts';
import { host } from '../host.ts';
import { append } from '../intrinsics.ts';
import { announceJson, expectJson } from '../links/json.ts';
import { receive } from '../links/messages.ts';
import { noteLink } from '../links/notes.ts';
import { uniform } from '../platform/chunks.ts';
import { guess, joinAll } from '../record/steps.ts';
import type { Body } from './body.ts';
import { Head } from './head.ts';

export type Direction = 'request' | 'response';

export interface Message {
  head: Head;
  body: Body;
}

const CONTENT = ['content'];

/** The notes of one message. A client learns only from the answer whether they are needed, and on which channel. */
export class Dispatch {
  readonly #direction: Direction;
  #waiting: ((channel: string) => void)[] | undefined = [];
  #channel: string | undefined = undefined;

  constructor(direction: Direction) {
    this.#direction = direction;
  }

  /** Without a channel, no other stream can be the receiver. */
  route(channel: string | undefined): void {
    const waiting = this.#waiting ?? [];
    this.#waiting = undefined;
    if (channel === undefined) return;
    this.#channel = `${channel} ${this.#direction}`;
    for (let i = 0; i < waiting.length; i++) waiting[i](this.#channel);
  }

  #note(write: (channel: string, time: number) => void): void {
    const time = host.now();
    if (this.#waiting !== undefined) append(this.#waiting, (channel) => write(channel, time));
    else if (this.#channel !== undefined) write(this.#channel, time);
  }

  sendHead({ sent, names, parts }: Head): void {
    this.#note((channel, time) => {
      const origins = [sent];
      for (let i = 0; i < names.length; i++) append(origins, parts.get(names[i])!);
      send(sent, { channel, time, origins, names });
    });
  }

  /** `content` is the origin of all that the body holds after the call at `step`. */
  sendBody(step: StepId, content: Origin, { json }: Body): void {
    // This makes steps, which have to come before all that the message leads to, so it cannot wait.
    if (json !== undefined && (this.#waiting ?? this.#channel) !== undefined) announceJson(step, json.text);
    this.#note((channel, time) =>
      send(step, { channel: `${channel} body`, time, origins: [step, content], names: CONTENT, isStanding: true }),
    );
  }
}

function send(control: Origin, note: Omit<SendNote, 'type' | 'step'>): void {
  noteLink({ type: 'send', step: guess(Boundary.Network, control, joinAll(note.origins)), ...note });
}

/** From an end that is known not to be traced. */
function unknownMessage(control: Origin): Message {
  const origin = guess(Boundary.Network, control);
  return { head: new Head(origin), body: uniform(origin) };
}

/**
 * A message that no code of this stream has sent, with these parts and headers. It is a guess unless the reader of the
 * trace finds its sender. `control` is the call that waits for it, or 0.
 */
export function receiveMessage(
  channel: string | undefined,
  direction: Direction,
  control: Origin,
  names: string[],
): Message {
  if (channel === undefined) return unknownMessage(control);
  const steps = receive(`${channel} ${direction}`, Boundary.Network, control, names.length, { names });
  const head = new Head(steps[0]);
  for (let i = 0; i < names.length; i++) head.parts.set(names[i], steps[i + 1]);
  const latest = (): StepId[] =>
    receive(`${channel} ${direction} body`, Boundary.Network, control, CONTENT.length, { names: CONTENT });
  const content = (): Origin => {
    expectJson();
    return latest()[1];
  };
  return { head, body: { take: content, takeAll: content, ending: () => latest()[0] } };
}
