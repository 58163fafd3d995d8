// What a stream says of the values that leave it and reach it, as docs/trace-format.md describes it.
import type { Origin, StepId } from '../format.ts';

interface OnChannel {
  /** A name that both ends work out by themselves. */
  channel: string;
  /** In microseconds, on a clock that all processes share. */
  time: number;
}

interface Message extends OnChannel {
  /** Of the value and its shape. It is left out where it could give a secret away. */
  digest?: number;
  /** Of a message that is made of named parts, the names of all but the first origin or step. */
  names?: string[];
  /** The channels of the message ports that it holds, as this end knows them. */
  ports?: string[];
}

export interface SendNote extends Message {
  type: 'send';
  /** The Approximate step that stands for the effects of the message, if nothing is known to receive it. */
  step: StepId;
  /** That of the whole value, and then one for each of its paths. */
  origins: Origin[];
  /** Set if receiving does not use it up: it holds until a later one replaces it. */
  isStanding?: true;
}

export interface ReceiveNote extends Message {
  type: 'receive';
  /** One for each origin of the send. */
  steps: StepId[];
  /** Tells apart the receivers of a channel that gives each message to all. */
  receiver?: string;
}

interface Bytes extends OnChannel {
  /** An Approximate step, which stands for the other end unless that is found. */
  step: StepId;
  length: number;
  digest?: number;
}

export interface WriteNote extends Bytes {
  type: 'write';
  origin: Origin;
  /** Without it, the bytes are appended. */
  at?: number;
  /** Set if all that was there before is gone. */
  truncates?: true;
}

export interface ReadNote extends Bytes {
  type: 'read';
  at: number;
  /** Set if these are all the bytes that there were. */
  isWhole?: true;
  /** When the reading began, if that was earlier. */
  since?: number;
}

/** The bytes of one channel have become those of another. */
export interface CopyNote extends OnChannel {
  type: 'copy';
  from: string;
  origin: Origin;
}

export type LinkNote = SendNote | ReceiveNote | WriteNote | ReadNote | CopyNote;

export const LINK_NOTES: readonly string[] = ['send', 'receive', 'write', 'read', 'copy'] satisfies LinkNote['type'][];
