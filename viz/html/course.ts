// What the course adds to a live page, as plain data.

export interface Lesson {
  title: string;
}

/** A question about a program's text. It needs the parser, and no run. */
export interface Inquiry {
  kind: string;
}

export interface Response {
  kind: string;
}
