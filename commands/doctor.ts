// The library's `doctor`.
import type { DoctorData } from '../runners/doctor.ts';
import type { ProgramOptions } from '../runners/record.ts';
import { plainAnswer, type Answer, type PlainFormat } from './answer.ts';

export type Checkup = DoctorData & Answer<PlainFormat>;

/** Runs a command, and tells what whyslice can see of it. Rejects with a WhysliceError on bad input. */
export async function doctor(options: ProgramOptions): Promise<Checkup> {
  const [{ examine }, { renderDoctor }] = await Promise.all([
    import('../runners/doctor.ts'),
    import('../viz/doctor.ts'),
  ]);
  return plainAnswer(await examine(options), renderDoctor);
}
