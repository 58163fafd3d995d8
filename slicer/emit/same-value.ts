import type { Value, ValueLog } from '../../trace/value-reader.ts';
import { toJson } from '../portable/format.ts';

/** A page compares values too, and has no `node:util`. This JSON tells `NaN` and `-0` from the rest. */
const isSameRecord = (a: Value, b: Value): boolean => toJson(a) === toJson(b);

/** Whether the values of two runs are alike, as far as they were recorded. */
export function isSameValue(logs: [ValueLog, ValueLog], a: Value, b: Value, seen = new Set<string>()): boolean {
  if (a.type !== 'object' || b.type !== 'object') return isSameRecord(a, b);
  if (seen.has(`${a.id} ${b.id}`)) return true;
  seen.add(`${a.id} ${b.id}`);
  const [one, other] = [a, b].map((value, i) => {
    const { label, entries } = logs[i].stateOf(value);
    return { label, entries: entries.filter((entry) => entry.value.type !== 'absent') };
  });
  return (
    one.label === other.label &&
    one.entries.length === other.entries.length &&
    one.entries.every(({ key, value }, i) => {
      const twin =
        other.entries.find((each) => key.type !== 'object' && isSameRecord(each.key, key)) ?? other.entries[i];
      return isSameValue(logs, key, twin.key, seen) && isSameValue(logs, value, twin.value, seen);
    })
  );
}
