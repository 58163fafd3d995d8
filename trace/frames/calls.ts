// Sorts the steps of a stream into frames, one for each time that a function, a field's initialiser or a module ran.
//
// A trace does not record frames, but a step's control parent nearly gives them away. It is either a predicate or a
// `catch` of the same frame, or the frame's *entry*: the call, or whatever else has started the function. What takes
// more work is that frames can share an entry, as the callbacks of one `map` do, and that a `catch` has an error as its
// parent, which may come from anywhere.
import { getOrInsert } from '../../support/maps.ts';
import { copiesBehind } from '../copies.ts';
import { FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type StepId } from '../format.ts';
import { startsIteration } from '../sites.ts';
import type { Located, Stream, Trace } from '../trace.ts';
import type { ScopeFacts, SiteScope } from './scopes.ts';

/** From 1, in the order that they start. 0 is none. */
export type FrameId = number;
/** A time for which a frame is on the stack without a break. A generator has one for each time that it is resumed. */
type Turn = number;

/** The built-ins with a model whose callback runs after they have returned. */
export const DEFERS = /(?:^|\.)\s*(?:then|catch|finally|set(?:Timeout|Interval|Immediate)|queueMicrotask|nextTick)$/;

export class Calls {
  readonly stream: Stream;
  /** The steps that stand where others are missing, as they are under a window or in a page. */
  readonly gaps: StepId[] = [];
  /** For each frame: the scope of its code, its entry, and its first step. */
  readonly body: Int32Array;
  readonly entry: Int32Array;
  readonly first: Int32Array;
  readonly #sites: Trace['sites'];
  readonly #facts: ScopeFacts;
  /** By half a step's id, as a step takes two words or more. A Join has the turn of the predicate that it stands for. */
  readonly #turnOf: Int32Array;
  /** For each turn: its frame, the step that waits for it, and the `yield*` that it runs for. */
  readonly #frame: Int32Array;
  readonly #caller: Int32Array;
  readonly #delegator: Int32Array;
  /** For each frame: its latest step so far, and whether that has ended it. */
  readonly #last: Int32Array;
  readonly #hasEnded: Uint8Array;
  /** Set if it may be the rest of an earlier frame: steps are missing, or its `catch` fits several frames. */
  readonly #isFragment: Uint8Array;
  /** By half an entry's id, the frame that has last run under it. `#next` leads to those of other functions. */
  readonly #current: Int32Array;
  readonly #next: Int32Array;
  /** For each async function and generator, its frames that have not ended. The longest to have waited is first. */
  readonly #waiting = new Map<number, Set<FrameId>>();
  readonly #defers = new Map<Located, boolean>();
  #frames = 0;
  #turns = 0;
  #previous: StepId = 0;

  constructor({ sites }: Trace, facts: ScopeFacts, stream: Stream) {
    this.stream = stream;
    this.#sites = sites;
    this.#facts = facts;
    // There is room for a frame for each step. What is never written takes up no memory.
    const size = (stream.words.length >> 1) + 1;
    const column = (): Int32Array => new Int32Array(size);
    [this.body, this.entry, this.first, this.#last, this.#next] = [column(), column(), column(), column(), column()];
    [this.#frame, this.#caller, this.#delegator] = [column(), column(), column()];
    [this.#turnOf, this.#current] = [column(), column()];
    [this.#hasEnded, this.#isFragment] = [new Uint8Array(size), new Uint8Array(size)];
    stream.forEachStep((step, id) => (id < FIRST_SITE ? this.#addSynthetic(step, id) : this.#add(step, id)));
  }

  get count(): number {
    return this.#frames;
  }

  /** Of one of the program's own steps. */
  frameOf(step: StepId): FrameId {
    return this.#frame[this.#turnOf[step >> 1]];
  }

  lastOf(frame: FrameId): StepId {
    return this.#last[frame];
  }

  /** Whether a frame has returned. One that an error has ended does not count. */
  hasEnded(frame: FrameId): boolean {
    return this.#hasEnded[frame] === 1;
  }

  /** Whether two frames may be parts of one. */
  mayBeSame(one: FrameId, other: FrameId): boolean {
    return one !== other && this.#isFragment[Math.max(one, other)] === 1;
  }

  /** Where each frame on the stack is, the innermost first. */
  *stackAt(step: StepId): Generator<StepId> {
    for (let at = step; at !== 0; at = this.#caller[this.#turnOf[at >> 1]])
      for (let inner = at; inner !== 0; inner = this.#delegator[this.#turnOf[inner >> 1]]) yield inner;
  }

  /** Where the frame below is; 0 if there is none. */
  callerOf(step: StepId): StepId {
    const turn = this.#turnOf[step >> 1];
    return this.#delegator[turn] || this.#caller[turn];
  }

  /** The step that has started a frame, or has handed over its function to be called later; 0 if that is not known. */
  callOf(frame: FrameId): StepId {
    const entry = Math.abs(this.entry[frame]);
    // Untraced code that was given a function several times does not say which of those it calls.
    const isAnyOf = this.#isJoin(entry) && this.#isHandedOver(entry);
    return isAnyOf ? 0 : this.stream.ownStep(entry);
  }

  #kindOf(step: StepId): string | undefined {
    return step < FIRST_STEP ? undefined : this.#sites[this.stream.siteOf(step)]?.site.kind;
  }

  #isJoin(step: Origin): boolean {
    return step >= FIRST_STEP && this.stream.siteOf(step) === Synthetic.Join && this.stream.endOf(step) === step + 4;
  }

  #input(step: StepId, index: number): Origin {
    return this.stream.words.at(this.stream.firstInput(step) + index);
  }

  /** Whether an entry is only the calls that gave the function to untraced code, none of which is still running. */
  #isHandedOver(entry: StepId): boolean {
    const isGuess = (step: Origin): boolean => step > 0 && this.stream.siteOf(step) === Synthetic.Approximate;
    if (!this.#isJoin(entry)) return isGuess(entry);
    return this.#kindOf(this.#input(entry, 0)) === undefined && isGuess(this.#input(entry, 1));
  }

  /** The turn of the predicate or `catch` that a control parent is, or stands for; 0 for an entry. */
  #turnWithin(control: Origin): Turn {
    if (control < FIRST_STEP) return 0;
    const kind = this.#kindOf(control);
    return kind === undefined || kind === 'predicate' || kind === 'catch' ? this.#turnOf[control >> 1] : 0;
  }

  #addSynthetic(step: StepId, id: number): void {
    if (id === Synthetic.Expired) this.gaps.push(step);
    else if (this.#isJoin(step)) this.#turnOf[step >> 1] = this.#turnWithin(this.#input(step, 0));
    else if (id === Synthetic.Join && this.stream.endOf(step) === step + 2) {
      // A function that gives no value ends with an empty Join.
      const control = this.stream.controlOf(step);
      if (control >= FIRST_STEP) this.#end(this.#frame[this.#turnWithin(control)] || this.#current[control >> 1]);
    }
  }

  #end(frame: FrameId): void {
    this.#hasEnded[frame] = 1;
    this.#waiting.get(this.body[frame])?.delete(frame);
  }

  #add(step: StepId, id: number): void {
    const known = this.#facts.sites[id];
    if (known === undefined) return;
    const { body } = this.#facts.scopes[known.scope];
    const { isGenerator = false } = this.#facts.scopes[body];
    const control = this.stream.controlOf(step);
    let frame = known.tryStart === undefined ? this.#frame[this.#turnWithin(control)] : this.#catcher(step, body);
    if (frame === 0 || this.body[frame] !== body) {
      const entry = isGenerator && this.#isJoin(control) ? this.#beforeResuming(control, body) : control;
      frame = this.#entered(step, body, known.tryStart === undefined ? entry : 0);
    }

    this.#turnOf[step >> 1] = this.#turnAt(frame, known, control);
    if (this.frameOf(this.#previous) !== frame) this.#makeCurrent(frame);
    this.#last[frame] = this.#previous = step;
    this.#hasEnded[frame] = 0;
    if (this.#kindOf(step) === 'return') this.#end(frame);
  }

  /** A generator joins each call that resumes it to its control parents, so one that it has not used yet has several. */
  #beforeResuming(control: Origin, body: number): Origin {
    for (let inner = control; this.#isJoin(inner);) {
      inner = this.#input(inner, 0);
      if (this.#currentOf(inner, body) !== 0) return inner;
    }
    return this.#input(control, 0);
  }

  /** The turn of a frame's next step. */
  #turnAt(frame: FrameId, { earlierAwait, tryStart }: SiteScope, control: Origin): Turn {
    const { isAsync, isGenerator } = this.#facts.scopes[this.body[frame]];
    const last = this.#last[frame];
    const turn = this.#turnOf[last >> 1];
    if (earlierAwait !== undefined) return this.#newTurn(frame, 0);
    if (isGenerator && control > last && this.#isJoin(control)) {
      // A predicate is joined too, to the result of a conversion that it has needed.
      const isResumed = this.#input(control, 0) !== last || this.#kindOf(last) !== 'predicate';
      const resumer = this.stream.ownStep(this.#input(control, 1));
      return (this.#turnOf[control >> 1] = isResumed ? this.#resume(frame, resumer, turn) : turn);
    }
    if (last === 0) return isGenerator ? this.#resume(frame, this.#previous, 0) : this.#start(frame);
    if (!isAsync && !isGenerator) return turn;
    // An error resumes a frame with no step of its own.
    const isOnStack = (): boolean => this.#nearest(this.#previous, this.body[frame], (each) => each === frame) !== 0;
    if (tryStart !== undefined && !isOnStack()) return this.#resume(frame, this.#previous, 0);
    const caller = this.#caller[turn];
    return isGenerator || caller === 0 || this.#isRunning(caller) ? turn : this.#newTurn(frame, 0);
  }

  #newTurn(frame: FrameId, caller: StepId, delegator: StepId = 0): Turn {
    const turn = ++this.#turns;
    this.#frame[turn] = frame;
    this.#caller[turn] = caller;
    this.#delegator[turn] = delegator;
    const { isAsync, isGenerator } = this.#facts.scopes[this.body[frame]];
    if (isAsync || isGenerator) {
      const waiting = getOrInsert(this.#waiting, this.body[frame], () => new Set());
      waiting.delete(frame);
      waiting.add(frame);
    }
    return turn;
  }

  /** Whether a step may still be waiting for what it has called. A loop goes on calling its iterator. */
  #isRunning(step: StepId): boolean {
    const frame = this.frameOf(step);
    if (step === 0 || this.#hasEnded[frame]) return false;
    const located = this.#sites[this.stream.siteOf(step)]!;
    const { site, file } = located;
    if (this.#last[frame] !== step) return startsIteration(site);
    return !getOrInsert(this.#defers, located, () => DEFERS.test(file.source.text.slice(...(site.target ?? [0, 0]))));
  }

  #start(frame: FrameId): Turn {
    const entry = Math.abs(this.entry[frame]);
    const call = this.#isHandedOver(entry) ? 0 : this.stream.ownStep(entry);
    return this.#newTurn(frame, this.#isRunning(call) && !this.#isFragment[frame] ? call : 0);
  }

  /** `earlier` is the generator's turn before this one. */
  #resume(frame: FrameId, resumer: StepId, earlier: Turn): Turn {
    const kind = this.#kindOf(resumer);
    if (kind === 'yield') return this.#newTurn(frame, this.#caller[this.#turnOf[resumer >> 1]], resumer);
    const isCalled = kind === 'call' && this.#facts.scopes[this.body[frame]].isGenerator;
    return this.#newTurn(frame, isCalled ? resumer : 0, this.#delegator[earlier]);
  }

  #currentOf(entry: Origin, body: number): FrameId {
    let frame = this.#current[Math.abs(entry) >> 1];
    while (frame !== 0 && this.body[frame] !== body) frame = this.#next[frame];
    return frame;
  }

  #makeCurrent(frame: FrameId): void {
    const slot = Math.abs(this.entry[frame]) >> 1;
    let rest = this.#current[slot];
    if (rest === frame) return;
    if (rest !== 0 && this.body[rest] === this.body[frame]) rest = this.#next[rest];
    else {
      let before = rest;
      while (before !== 0 && this.#next[before] !== 0 && this.body[this.#next[before]] !== this.body[frame])
        before = this.#next[before];
      if (before !== 0) this.#next[before] = this.#next[this.#next[before]];
    }
    this.#next[frame] = rest;
    this.#current[slot] = frame;
  }

  /** The frame of a step whose control parent is an entry, which may be a new one. */
  #entered(step: StepId, body: number, given: Origin): FrameId {
    const id = this.stream.siteOf(step);
    const isTop = this.#facts.scopes[body].parent === undefined;
    const entry = isTop ? 0 : given;
    const frame = this.#currentOf(entry, body);
    const isLost = this.#isMissing(given) || this.#kindOf(step) === 'catch';
    if (frame === 0) return this.#newFrame(step, body, entry, isLost || this.#previous < this.#gap);
    if (this.#isOnlyOne(frame) || (isTop && isLost)) return frame;
    const { earlierAwait, guardedAwait } = this.#facts.sites[id]!;
    const isAwait = earlierAwait !== undefined;
    // A rejection that leads to a `finally` makes no step, so nothing tells whose it is.
    const place = this.stream.siteOf(this.#last[frame]);
    const isShared = !isTop && (this.#waiting.get(body)?.size ?? 0) > 1;
    if (guardedAwait !== undefined && isShared && (place < guardedAwait || place >= id))
      return this.#newFrame(step, body, entry, true);
    // Every frame of a function starts at the same site.
    const start = this.stream.siteOf(this.first[frame]);
    if (id === start || (id < start && this.#isFragment[frame] && !isTop))
      return this.#newFrame(step, body, entry, isLost || (isAwait && this.#isFragment[frame] === 1));
    if (isTop) return frame;
    const resumed = isAwait ? this.#awaiter(step, body, entry) || (this.#gap === 0 ? frame : 0) : frame;
    return isLost || resumed === 0 || this.#last[resumed] < this.#gap
      ? this.#newFrame(step, body, entry, true)
      : resumed;
  }

  #newFrame(step: StepId, body: number, entry: Origin, isFragment: boolean): FrameId {
    const frame = ++this.#frames;
    this.body[frame] = body;
    this.entry[frame] = entry;
    this.first[frame] = step;
    this.#isFragment[frame] = Number(isFragment);
    return frame;
  }

  /** The latest so far, or 0. */
  get #gap(): StepId {
    return this.gaps.at(-1) ?? 0;
  }

  /** Whether an entry is a call that went straight into a frame, and so can start no other. */
  #isOnlyOne(frame: FrameId): boolean {
    const entry = this.entry[frame];
    const site = entry > 0 ? this.#sites[this.stream.siteOf(entry)]?.site : undefined;
    return site?.kind === 'call' && !startsIteration(site) && this.stream.endOf(entry) === this.first[frame];
  }

  /** Whether an entry only stands for steps that were left out. A page has an empty first step for that. */
  #isMissing(entry: Origin): boolean {
    const site = entry >= FIRST_STEP ? this.stream.siteOf(entry) : 0;
    return site === Synthetic.Expired || (site === Synthetic.Join && entry === FIRST_STEP);
  }

  /** The innermost frame of a body that was on the stack at a step, has not ended, and passes a test. */
  #nearest(from: Origin, body: number, fits: (frame: FrameId, at: StepId) => boolean): FrameId {
    for (const at of this.stackAt(this.stream.ownStep(from))) {
      const frame = this.frameOf(at);
      if (this.body[frame] === body && !this.#hasEnded[frame] && fits(frame, at)) return frame;
    }
    return 0;
  }

  /** Of the frames that share an entry, the one that an `await` resumes. */
  #awaiter(step: StepId, body: number, entry: Origin): FrameId {
    const id = this.stream.siteOf(step);
    const placeOf = (frame: FrameId): number => this.stream.siteOf(this.#last[frame]);
    const isBefore = (frame: FrameId): boolean => this.entry[frame] === entry && placeOf(frame) < id;
    const maker = this.#nearest(this.#input(step, 0), body, isBefore);
    if (maker !== 0 || this.#gap !== 0) return maker;
    // They all wait for the same thing, and so go on in the order that they stopped.
    let skipping = 0;
    for (const frame of this.#waiting.get(body) ?? []) {
      if (isBefore(frame) && placeOf(frame) >= this.#facts.sites[id]!.earlierAwait!) return frame;
      if (isBefore(frame)) skipping ||= frame;
    }
    return skipping;
  }

  /** The frame in which a `catch` runs; 0 if it may be one of several. */
  #catcher(step: StepId, body: number): FrameId {
    const { stream } = this;
    const [id, error] = [stream.siteOf(step), stream.controlOf(step)];
    const { isAsync, isGenerator } = this.#facts.scopes[body];
    const isBefore = (frame: FrameId): boolean => stream.siteOf(this.#last[frame]) < id;
    const isInTry = (_: FrameId, at: StepId): boolean =>
      this.#facts.sites[id]!.tryStart! <= stream.siteOf(at) && stream.siteOf(at) < id;
    // A rejection is joined to the origin of what was awaited.
    const awaited = isAsync && this.#isJoin(error) && this.#nearest(this.#input(error, 1), body, isBefore);
    const found = isAsync
      ? awaited || this.#nearest(error, body, isBefore)
      : this.#nearest(this.#previous, body, isInTry) || this.#nearest(this.#previous, body, () => true);
    if (found !== 0 || this.#gap !== 0) return this.#last[found] > this.#gap ? found : 0;
    // `throw` is called on a generator, which leads back to the call that made it.
    const receiver = isGenerator && this.#kindOf(this.#previous) === 'call' ? stream.inputsOf(this.#previous)[1] : 0;
    const maker = copiesBehind(stream, this.#sites, receiver ?? 0).at(-1);
    if (maker !== undefined && this.#currentOf(maker, body) !== 0) return this.#currentOf(maker, body);
    let only = 0;
    for (const frame of this.#waiting.get(body) ?? []) {
      if (isBefore(frame) && only !== 0) return 0;
      if (isBefore(frame)) only = frame;
    }
    return only;
  }
}
