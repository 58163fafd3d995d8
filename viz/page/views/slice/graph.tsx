// The dependence graph. It opens on the story or the nearest causes, with the rest in folds.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { statementOf, type GraphNode, type SliceGraph } from '../../../../slicer/explain/graph.ts';
import { focusOf, hopsOf, withinHops, type Told } from '../../../../slicer/folding/focus.ts';
import { foldGraph, leavesOf, type Fold, type Shown } from '../../../../slicer/folding/folds.ts';
import { plural } from '../../../../support/wording.ts';
import { renderDot } from '../../../dot.ts';
import { countShown, FOLDED_LEGEND, renderForFile, renderForPanel } from '../../../drawing.ts';
import { FONT_SIZE, wordsOf } from '../../../folded-dot.ts';
import { renderSvg } from '../../../graphviz.ts';
import { headingsOf } from '../../../heading.ts';
import type { Sliced } from '../../context.ts';
import { download } from '../../files.ts';
import { useKeys, useLater } from '../../hooks.ts';
import { Canvas } from '../../parts/canvas.tsx';
import { Choice } from '../../parts/controls.tsx';
import { fingerprintOf, useStored } from '../../stored.ts';

/** Neither a hop nor a fold adds to a graph of so many, as nobody could follow its edges. */
const MOST_NODES = 100;
/** A graph of steps is cut to so many, since a loop can have millions. */
const MOST_STEPS = 300;

const UNITS = [
  { value: 'statement', label: 'Statements', hint: 'A node for all executions of a statement' },
  { value: 'step', label: 'Steps', hint: 'A node for each execution' },
] as const;

/** The report's story, if it is about the question on show. */
function toldOf({ report: { story }, state, run, question, slicing }: Sliced): Told | undefined {
  if (story === undefined || state.run > 0 || question.picks.length > 0) return undefined;
  const told = slicing.findings.indexOf(run.findings[story.told]);
  const entries = story.entries.filter(({ mark }) => run.markAt(mark));
  return told < 0 ? undefined : { told, entries, moments: entries.map(({ mark }) => run.markAt(mark)!) };
}

/** The node for the line of the cursor, or the fold that it is in. */
function markedOf({ run, file, line }: Sliced, graph: SliceGraph, leaves: (Shown | Fold)[]): Shown | Fold | undefined {
  const isAt = (node: GraphNode): boolean => node.file === file.path && node.line === line;
  // A node is at the first line of its statement.
  const statements = new Set(
    run.sitesOf(file).flatMap((each) => (each.site.lines.includes(line) ? statementOf(each) : [])),
  );
  const here = leaves.filter((leaf) => leaf.kind === 'node' && isAt(leaf.node));
  const holds = (leaf: Shown | Fold): boolean =>
    leaf.kind === 'fold' && !leaf.isOpen && leaf.members.some((id) => statements.has(id) || isAt(graph.node(id)));
  return (
    here.find((leaf) => leaf.kind === 'node' && leaf.node.isCriterion) ??
    here.at(0) ??
    leaves.find(({ id }) => statements.has(id)) ??
    leaves.find(holds)
  );
}

export function GraphPanel(props: Sliced & { tabs: JSX.Element }): JSX.Element {
  const { slicing, state, change, tabs } = props;
  const [room, setRoom] = useState(0);
  const key = fingerprintOf([...headingsOf(slicing.data), state.kind, state.combine, state.nodes, state.run].join());
  const [opened, setOpened] = useStored<string[]>('sessionStorage', `folds ${key}`);

  const whole = useLater(() => {
    const graph = slicing.graph({ nodes: state.nodes, maxNodes: state.nodes === 'step' ? MOST_STEPS : Infinity });
    const first = focusOf(graph, slicing, () => toldOf(props));
    return { graph, first, firstHops: hopsOf(graph, first) };
  }, [slicing, state.nodes]);
  const drawn = useMemo(() => {
    if (whole === undefined) return undefined;
    const { graph, first } = whole;
    const focus = state.hops > 0 ? withinHops(graph, first, state.hops, MOST_NODES) : first;
    return { ...foldGraph(slicing.data, graph, focus, opened), focus, hops: hopsOf(graph, focus) };
  }, [whole, state.hops, String(opened)]);
  const svg = useLater(() => (drawn && room > 0 ? renderForPanel(drawn, room) : undefined), [drawn, room]);

  const leaves = drawn ? leavesOf(drawn.parts) : [];
  const marked = drawn && markedOf(props, drawn.graph, leaves);
  const [shown, held, total] = drawn
    ? [countShown(drawn), drawn.graph.nodeCount(), drawn.graph.graph()!.total]
    : [0, 0, 0];
  const isStory = drawn?.focus.basis === 'story';
  const hops = drawn?.hops ?? 0;
  const isFull = shown >= MOST_NODES && shown < held;
  const canGrow = drawn !== undefined && !isFull && drawn.focus.nodes.size < held;
  const canShrink = isStory ? state.hops > 0 : hops > 1 || (state.hops > 0 && whole?.firstHops === 0);
  const goTo = (wanted: number): void =>
    change({ hops: wanted === whole!.firstHops || (isStory && wanted < whole!.firstHops) ? 0 : wanted });
  const grow = (): unknown => canGrow && goTo(hops + 1);
  // The story's nodes may fill more hops than were asked for.
  const shrink = (): unknown => canShrink && goTo(Math.max(Math.min(hops, state.hops || hops) - 1, 0));
  useKeys({ '+': grow, '=': grow, '-': shrink });

  function choose(leaf: Shown | Fold): void {
    if (leaf.kind === 'node') return change({ file: leaf.node.file, line: leaf.node.line });
    if (leaf.isOpen) setOpened(opened!.filter((id) => id !== leaf.id));
    else if (!isFull) setOpened([...(opened ?? []), leaf.id]);
  }

  async function save(): Promise<void> {
    const { slice, graph, focus } = drawn!;
    const dot = focus.basis === 'all' ? renderDot(slice, graph) : renderForFile(drawn!);
    download('slice.svg', 'image/svg+xml', await renderSvg(dot));
  }

  return (
    <>
      <div class="bar">
        {tabs}
        <span class="spacer" />
        {shown < total && (
          <small class="extent">
            {shown} of {total.toLocaleString('en')} <span>{state.nodes}s</span>
          </small>
        )}
        <div class="segments extent">
          <button aria-label="One hop less" disabled={!canShrink} onClick={shrink}>
            −
          </button>
          <span class="hops">{state.hops === 0 && isStory ? 'Story' : hops > 0 ? plural(hops, 'hop') : 'Nearest'}</span>
          <button aria-label="One hop more" disabled={!canGrow} onClick={grow}>
            +
          </button>
        </div>
      </div>
      <Canvas
        svg={svg}
        nodes={leaves.map((leaf) => ({
          id: leaf.id,
          label:
            leaf.kind === 'node'
              ? `Line ${leaf.node.line}: ${leaf.node.code[0]}`
              : wordsOf(drawn!.graph, leaf).join(': '),
          isMarked: leaf === marked,
          isOpen: leaf.kind === 'fold' ? leaf.isOpen : undefined,
          isStart: state.line === 0 && leaf.id === drawn!.focus.asked,
        }))}
        onNode={(index) => choose(leaves[index])}
        onWidth={(ems) => setRoom(Math.floor(ems * FONT_SIZE))}
        tools={
          <>
            <Choice
              label="A node stands for"
              options={[...UNITS]}
              value={state.nodes}
              onChange={(unit) => change({ nodes: unit, hops: 0 })}
            />
            <div class="segments">
              <button disabled={!svg} onClick={save}>
                Save SVG
              </button>
            </div>
          </>
        }
      >
        <button
          class="wide"
          aria-pressed={state.wider === 'panel'}
          onClick={() => change({ wider: state.wider === 'panel' ? 'source' : 'panel' })}
        >
          Wide
        </button>
      </Canvas>
      <div class="caption">
        <span class="edge data">data</span>
        {state.kind !== 'data' && <span class="edge control">control</span>}
        {state.kind === 'relevant' && <span class="edge skipped">could have changed it</span>}
        {leaves.some(({ kind }) => kind === 'fold') && (
          <span class="edge folded" title={FOLDED_LEGEND}>
            shortest way via folds
          </span>
        )}
        {isFull && <span role="status">The graph is full. To open a fold, close another or take a hop less.</span>}
        {held < total && <span>The furthest {(total - held).toLocaleString('en')} are left out.</span>}
      </div>
    </>
  );
}
