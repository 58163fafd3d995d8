// What a request or a response says before its body.
import { presenceOf, type Origin } from '../../trace/format.ts';
import { append, SafeMap } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { anyField, fieldOf, namesOf, removedFields } from './fields.ts';

/** These start with a colon, as in HTTP/2, so that no header has the same name. */
export const Part = {
  Status: ':status',
  StatusText: ':reason',
  Method: ':method',
  Url: ':url',
  /** What any header may depend on, and so also that one is missing. */
  Headers: ':headers',
} as const;

export class Head {
  /** That the message was sent at all. */
  readonly sent: Origin;
  /** By a `Part`, or by the name of a header. */
  readonly parts = new SafeMap<string, Origin>();

  constructor(sent: Origin) {
    this.sent = sent;
  }

  /** Takes the headers that `holder` has now. */
  static of(sent: Origin, holder: object): Head {
    const head = new Head(sent);
    const names = namesOf(holder);
    for (let i = 0; i < names.length; i++) head.parts.set(names[i], fieldOf(holder, names[i]));
    head.parts.set(Part.Headers, join(anyField(holder), presenceOf(removedFields(holder))));
    return head;
  }

  /** For a header that Node adds unless the program has set it. */
  imply(name: string, origin: Origin): void {
    if (!this.parts.has(name)) this.parts.set(name, origin);
  }

  originOf(name: string): Origin {
    return join(this.parts.get(name) ?? 0, this.sent);
  }

  get names(): string[] {
    const names: string[] = [];
    this.parts.forEach((_, name) => append(names, name));
    return names;
  }
}
