// The coverage, switch and mutate modes.
import type { Probing } from '../../../instrument/coverage/count.ts';
import { finishCounting, type CountDraft } from '../../../instrument/coverage/finish.ts';
import type { Parsed } from '../../../instrument/parse.ts';
import type { CountedSource } from '../../../trace/counters.ts';
import { fromInstrument, type Rewriter, type Rewriting } from '../rewriter.ts';

type Counter = typeof import('../../../instrument/coverage/count.ts');
type Outcomes = typeof import('../../../instrument/coverage/outcomes.ts');
type With = typeof import('../../../instrument/coverage/with.ts');
type Switches = typeof import('../../../instrument/switch/switches.ts');
type Mutants = typeof import('../../../instrument/mutate/mutants.ts');

export function counting({ mode, steers, mutable }: Rewriting): Rewriter<CountDraft> {
  const counted: CountedSource[] = [];
  let next = 0;
  const startsIn = (path: string): number[] | undefined => mutable && (mutable.get(path) ?? []);

  function probingsOf(parsed: Parsed): Probing[] {
    const { withScopes } = fromInstrument<With>('coverage/with');
    if (mode === 'coverage') return [withScopes, fromInstrument<Outcomes>('coverage/outcomes').outcomes];
    const switches = fromInstrument<Switches>('switch/switches').switches(steers);
    if (mode === 'switch') return [withScopes, switches];
    return [
      withScopes,
      fromInstrument<Mutants>('mutate/mutants').mutants(parsed, steers, startsIn(parsed.path)),
      switches,
    ];
  }
  return {
    counted,
    keyOf: ({ path }) => [steers, next, startsIn(path)],
    draft: (_, parsed) => fromInstrument<Counter>('coverage/count').count(parsed, next, probingsOf(parsed)),
    adopt(_, draft) {
      const source = { ...draft.source, text: draft.text };
      next = draft.nextCounter;
      counted.push(source);
      return finishCounting(source, draft);
    },
  };
}
