// Asks the back end what only the parser can tell.
import { WhysliceError, type Problem } from '../../../support/problem.ts';
import type { Inquiries, Inquiry } from '../../html/course.ts';
import type { BackEnd } from '../live/back-end.ts';

/** Rejects with a WhysliceError if there is no answer. */
export async function ask<Asked extends Inquiry>(
  backEnd: BackEnd,
  inquiry: Asked,
): Promise<Inquiries[Asked['kind']]['answer']> {
  const reply = await backEnd.inquire(inquiry);
  if ('problem' in reply) throw new WhysliceError(reply.problem);
  return reply.response;
}

export type Settled<T> = { answer: T; problem?: undefined } | { answer?: undefined; problem: Problem };

/** A view shows a problem where the answer would be. */
export async function settled<T>(work: Promise<T>): Promise<Settled<T>> {
  try {
    return { answer: await work };
  } catch (error) {
    if (!(error instanceof WhysliceError)) throw error;
    return { problem: error.problem };
  }
}
