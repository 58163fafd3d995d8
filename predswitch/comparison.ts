// A traced run beside the same run with outcomes forced.
import type { Finding } from '../slicer/criteria/criterion.ts';
import type { Recording } from '../trace/recording.ts';
import type { Moment } from '../trace/trace.ts';
import type { Explained } from './explain.ts';
import { allForcings } from './forced.ts';
import { textOf, type UserForce } from './forces.ts';
import type { Examined, Observation, Session } from './session.ts';

export interface ComparedRuns {
  /** Missing for a program. */
  test?: string;
  original: Observation;
  critical: Finding[];
  switched: { forces: string[]; observation: Observation }[];
}

/** Each takes a traced run, and as much room in a page as the original. */
const MOST_SWITCHED = 3;

/** The first instance whose outcome was changed, in both runs. Up to there they are the same. */
export function partingOf(
  original: Recording,
  switched: Recording,
): { original: Moment; switched: Moment } | undefined {
  for (const [i, stream] of switched.streams.entries()) {
    const note = stream.notesOf('forced').find((each) => each.original !== each.outcome);
    const twin = original.streams.at(i);
    if (note?.step === undefined || twin === undefined) continue;
    const step = stream.ownStep(note.step);
    let [earlier, found] = [0, 0];
    stream.forEachStep((_, site) => void (site === stream.siteOf(step) && earlier++), 0, step);
    twin.forEachStep((each, site) => void (site === stream.siteOf(step) && earlier-- === 0 && (found = each)));
    if (found !== 0) return { original: { stream: twin, step: found }, switched: { stream, step } };
  }
  return undefined;
}

/** `examined` must have repeated itself. Each of `explained` gets a run, and `userForces` get one together. */
export async function compare(
  session: Session,
  examined: Examined,
  explained: Explained[],
  userForces: UserForce[] = [],
): Promise<ComparedRuns> {
  const changes = explained
    .slice(0, MOST_SWITCHED)
    .map(({ critical, forcing }) => ({ forces: [critical.force], forcings: [forcing] }));
  if (userForces.length > 0)
    changes.push({
      forces: userForces.map(textOf),
      forcings: allForcings(userForces, session.settingOf([examined.test])),
    });
  return {
    test: session.nameOf(examined.test),
    original: examined.original!,
    critical: explained.map(({ finding }) => finding),
    switched: await Promise.all(
      changes.map(async ({ forces, forcings }) => ({ forces, observation: await session.observe(examined, forcings) })),
    ),
  };
}
