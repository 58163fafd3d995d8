// A request or a response that this stream sends.
import type { StepId } from '../../trace/format.ts';
import type { Body } from './body.ts';
import type { Head } from './head.ts';
import { Dispatch, receiveMessage, type Direction, type Message } from './transit.ts';

/** How a request travels. `channel` is missing if its other end cannot be in another stream. */
export interface Wire {
  connection: string | undefined;
  channel: string | undefined;
}

export class Sent<B extends Body = Body> {
  /** Missing until it can no longer be changed. */
  head: Head | undefined = undefined;
  /** For a request that this stream serves too. */
  reply: Sent | undefined = undefined;
  readonly body: B;
  readonly dispatch: Dispatch;

  constructor(direction: Direction, body: B) {
    this.dispatch = new Dispatch(direction);
    this.body = body;
  }

  commit(head: Head): void {
    this.head = head;
    this.dispatch.sendHead(head);
  }

  /** The call at `step` has added to the body, or ended it. */
  wrote(step: StepId): void {
    this.dispatch.sendBody(step, this.body.takeAll(), this.body);
  }

  /** The message as this stream would receive it. */
  get message(): Message | undefined {
    return this.head && { head: this.head, body: this.body };
  }

  /** For a request: its response has come over `wire`, with these parts and headers. */
  response({ channel }: Wire, names: string[]): Message {
    const local = this.reply?.message;
    this.dispatch.route(local === undefined ? channel : undefined);
    return local ?? receiveMessage(channel, 'response', this.head?.sent ?? 0, names);
  }
}
