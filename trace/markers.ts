// What the value log says of its own records, in forms that a reader which does not know them passes over.

/** The keys of hidden entries that stand for no part of an object. */
export const Marker = {
  /** The object has entries that are not in the log. */
  Partial: '[[partial]]',
  /** Untraced code may have changed the entries that are in the log. */
  Stale: '[[stale]]',
  /** Its value is a text to show in place of the entries. It holds only for the step that it was logged with. */
  Summary: '[[summary]]',
} as const;

/** The `low` of an Absent record with no subject which says that objects may have changed without a record. */
export const RESTART = 1;
