// The scopes and variables of a recording's sources, as they ran. Scopes and variables go by their indexes, and sites
// by their ids.

export interface Scope {
  parent?: number;
  /** The function, initialiser of a field, or top level that it is in. That may be the scope itself. */
  body: number;
  /** How many functions and loops are around it. Two scopes of one depth, one inside the other, are made together. */
  depth: number;
  /** For each loop around it in its body, the site that starts a round. Each round has variables of its own. */
  rounds: number[];
  /** Set for the head of a `for (;;)`, whose variables start each round with the values of the last. */
  isCopied?: boolean;
  isAsync?: boolean;
  isGenerator?: boolean;
  variables: number[];
}

export interface Declaration {
  name: string;
  scope: number;
  writers: number[];
  /** Whether only its declaration writes it. */
  isConstant: boolean;
}

export interface SiteScope {
  scope: number;
  /** The variable that it writes. */
  writes?: number;
  /** Set on a write in the third part of a `for (;;)`, which is for the round that follows. */
  advances?: boolean;
  /** The inputs that read a variable of an outer function. */
  captures?: [input: number, variable: number][];
  /** The bodies of the function that it names or spells out, or of the methods of such a class or object. */
  makes?: number[];
  /** For an `await`: the one before it in its function, or 0. */
  earlierAwait?: number;
  /** For a site in a `finally`: the last `await` in the rest of that `try` statement. */
  guardedAwait?: number;
  /** For a `catch`: the first site of its `try` block. */
  tryStart?: number;
}

export interface ScopeFacts {
  scopes: Scope[];
  variables: Declaration[];
  /** Those of a source that is nested too deeply to be parsed are missing. */
  sites: Record<number, SiteScope | undefined>;
}
