// What a user's analysis is written against; see docs/analyses.md. An event's fields that are not `readonly` can be
// assigned to, and the program goes on with what they then hold.

/** A piece of the program's source. Lines and columns count from 1, and the end is just past it. */
export interface SourceSite {
  /** Unique within a run. */
  readonly id: number;
  /** An absolute path; `eval` or `evalIndirect` for code that was made at run time. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface SiteEvent {
  readonly site: SourceSite;
}

export interface ValueEvent extends SiteEvent {
  value: unknown;
}

/** The hook before an operation and the one after it get the same event. */
export interface OperationEvent extends SiteEvent {
  /** Set it beforehand to leave the operation out. */
  skip: boolean;
  result: unknown;
}

export interface CallEvent extends OperationEvent {
  callee: unknown;
  receiver: unknown;
  args: unknown[];
  readonly isNew: boolean;
  readonly isMethod: boolean;
}

export interface PropertyEvent extends OperationEvent {
  object: unknown;
  /** As the program gave it, before it is made a string. A private name starts with `#`, and cannot be changed. */
  key: unknown;
  readonly isComputed: boolean;
  /** Whether it is part of `+=`, `++` or their like. */
  readonly isCompound: boolean;
}

export interface GetEvent extends PropertyEvent {
  readonly isCallee: boolean;
}

export interface SetEvent extends PropertyEvent {
  value: unknown;
}

/** `delete` counts as an operator on an object and a key, and each `case` as a `===`. */
export interface BinaryEvent extends OperationEvent {
  operator: string;
  left: unknown;
  right: unknown;
}

export interface UnaryEvent extends OperationEvent {
  operator: string;
  operand: unknown;
}

export interface UpdateEvent extends OperationEvent {
  readonly operator: '++' | '--';
  readonly isPrefix: boolean;
  operand: unknown;
  /** What is stored. */
  value: unknown;
}

export interface VariableEvent extends ValueEvent {
  readonly name: string;
  /** `file` is the top level of a file, and `global` a name that the file does not declare. */
  readonly scope: 'local' | 'file' | 'global';
}

export interface WriteEvent extends VariableEvent {
  readonly previous: unknown;
}

export interface DeclareEvent extends ValueEvent {
  readonly name: string;
  readonly kind: 'arguments' | 'parameter' | 'function' | 'variable' | 'catch';
  /** Of a parameter; else -1. */
  readonly index: number;
}

/** One run of a file's top level. */
export interface ScriptEvent extends SiteEvent {
  threw: boolean;
  error: unknown;
  /** Set it on exit to run the body once more. */
  again: boolean;
}

/** One call of a function. Its hooks get the same event, so it can key what you keep for the call. */
export interface FunctionEvent extends ScriptEvent {
  readonly callee: unknown;
  readonly receiver: unknown;
  readonly args: ArrayLike<unknown>;
  result: unknown;
}

export interface SuspensionEvent extends ValueEvent {
  /** The function that waits, or the file at a top-level `await`. */
  readonly frame: ScriptEvent;
}

export interface CodeEvent extends SiteEvent {
  code: string;
  readonly isDirect: boolean;
  /** Set it beforehand to run the code without hooks. */
  skip: boolean;
}

export interface Analysis {
  /** Before the program, which waits if a promise is returned. */
  start?(context: { parameters: Record<string, string> }): void | Promise<void>;
  /** As the process or thread ends. */
  end?(): void;

  scriptEnter?(event: ScriptEvent): void;
  scriptExit?(event: ScriptEvent): void;
  functionEnter?(event: FunctionEvent): void;
  functionExit?(event: FunctionEvent): void;
  /** At `await` and `yield`, with their operand; and after them, with their value. */
  suspend?(event: SuspensionEvent): void;
  resume?(event: SuspensionEvent): void;

  beforeCall?(event: CallEvent): void;
  call?(event: CallEvent): void;
  beforeGet?(event: GetEvent): void;
  get?(event: GetEvent): void;
  beforeSet?(event: SetEvent): void;
  set?(event: SetEvent): void;
  beforeBinary?(event: BinaryEvent): void;
  binary?(event: BinaryEvent): void;
  beforeUnary?(event: UnaryEvent): void;
  unary?(event: UnaryEvent): void;
  /** Between the read and the write of `++` or `--`; and after the write. */
  beforeUpdate?(event: UpdateEvent): void;
  update?(event: UpdateEvent): void;
  /** Before the code of `eval` or `Function` is instrumented; and after, with the instrumented text. */
  beforeCode?(event: CodeEvent): void;
  code?(event: CodeEvent): void;

  /** Also for templates, arrays, objects, functions, methods and classes. */
  literal?(event: ValueEvent): void;
  declare?(event: DeclareEvent): void;
  /** Also for `this`. */
  read?(event: VariableEvent): void;
  write?(event: WriteEvent): void;
  /** The value that a branch depends on. For `??` and `?.`, that is whether the operand is there. */
  condition?(event: ValueEvent): void;
  return?(event: ValueEvent): void;
  throw?(event: ValueEvent): void;
  /** With the object of the statement. */
  forIn?(event: ValueEvent): void;
  forOf?(event: ValueEvent): void;
  with?(event: ValueEvent): void;
  /** After an expression that is part of no other. */
  endExpression?(event: SiteEvent): void;
}
