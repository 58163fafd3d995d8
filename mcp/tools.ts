// The six tools. An agent chooses among them by these descriptions alone.
import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import type { Conversation } from '../commands/conversation.ts';
import type { LocateOptions } from '../index.ts';
import { DIFF, LOCATE, SLICE, SWITCH, VALUES, WHY } from './arguments.ts';
import * as screens from './screens.ts';

/** What the server adds to the arguments of a call. */
export type Call = Pick<LocateOptions, 'signal' | 'onProgress' | 'onNotice' | 'onOutput'>;

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  title: string;
  description: string;
  inputSchema: Input;
  outputSchema: z.ZodObject;
  annotations: ToolAnnotations;
  answer(conversation: Conversation, given: z.infer<Input> & Call): Promise<screens.Screen>;
}

const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

/** whyslice changes no file, but the command that it is given may do anything. */
const RUNS_CODE = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true };
const ONLY_READS = { readOnlyHint: true, openWorldHint: false };

const FOLLOWS_UP =
  'With no `command` or `program` it asks the recording that is open, and runs the tests again only if that lacks the answer or a source has changed.';
const CHANGES_CODE = 'Changed code runs in a copy of the project, but its network calls and child programs are real.';

/** Many clients give up on a call after a minute. */
const SWITCH_SECONDS = 30;

export const INSTRUCTIONS = `whyslice explains failing tests and wrong values in JavaScript and TypeScript from a recording of the real run, with no edit to any file. Use it before you add console.log or guess at a fix.
A test fails: call \`locate\` for the suspect lines, then \`slice\` with no arguments for how the wrong value came about, then \`why\` to go further back from an entry.
One value is wrong, or a program crashes: call \`slice\`.`;

export const TOOLS: Record<string, Tool> = {
  locate: tool({
    title: 'Rank the lines behind failing tests',
    description: `Start here when a test fails. Runs the tests, and ranks the source lines most likely to hold the fault, each with its values in a failing and a passing test, and any one-line fix that the tests accept. A ranking is a lead, not proof. It takes several times as long as the tests, so name their file in \`command\` if you know it. Leaves the recording of the failing tests open for \`slice\` and \`values\`. ${CHANGES_CODE}`,
    inputSchema: LOCATE,
    outputSchema: screens.RANKING,
    annotations: RUNS_CODE,
    async answer(conversation, given) {
      const location = await conversation.locate(given);
      return screens.ofRanking(location, conversation.cwd, given.top);
    },
  }),
  slice: tool({
    title: 'Explain a wrong value',
    description: `Tells how a value came about: at most 12 numbered entries from the value back towards its cause, each a line with the values that it had. Without \`at\` it explains the failing test or the crash. With \`whyNot\` it explains why a line did not run. Runs code. ${FOLLOWS_UP}`,
    inputSchema: SLICE,
    outputSchema: screens.STORY,
    annotations: RUNS_CODE,
    answer: async (conversation, given) => screens.ofSlice(await conversation.slice(given), given.lines),
  }),
  why: tool({
    title: 'Go on from an entry of the story',
    description:
      'Goes further back from one numbered entry of the last answer of `slice` or `why`, and tells the story of that entry. Pick the earliest entry whose value already looks wrong. Runs nothing, and answers at once.',
    inputSchema: WHY,
    outputSchema: screens.STORY,
    annotations: ONLY_READS,
    answer: async (conversation, given) => screens.ofSlice(await conversation.why(given), given.lines),
  }),
  values: tool({
    title: 'List the values of an expression',
    description: `Use it in place of console.log. Lists every value that an expression had on a line, with the tests that saw each, and marks those that only failing tests saw. Runs code. ${FOLLOWS_UP} Give \`command\` to see the values of passing tests too.`,
    inputSchema: VALUES,
    outputSchema: screens.TABLE,
    annotations: RUNS_CODE,
    answer: async (conversation, given) => screens.ofValues(await conversation.values(given), given.top),
  }),
  diff: tool({
    title: 'Compare a failing run with a passing one',
    description: `Use it when a similar test passes, or one round of a loop is right and another wrong. Lists the branches and values behind the failure that differ between the two. With \`since\`, compares a test with its own run at an earlier commit. Runs code. ${FOLLOWS_UP}`,
    inputSchema: DIFF,
    outputSchema: screens.COMPARISON,
    annotations: RUNS_CODE,
    answer: async (conversation, given) => screens.ofDifferences(await conversation.diff(given), given.top),
  }),
  switch: tool({
    title: 'Force a branch',
    description: `Use it when you suspect a condition. With \`force\`, runs the tests with that outcome forced and gives the new verdicts, so a guess is checked with no edit. Without it, searches for the one evaluation of a condition whose flip makes the failing test pass. Runs code many times. ${CHANGES_CODE}`,
    inputSchema: SWITCH,
    outputSchema: screens.FLIPS,
    annotations: RUNS_CODE,
    answer: async (conversation, given) =>
      screens.ofSwitching(await conversation.switch({ budget: SWITCH_SECONDS, ...given })),
  }),
};
