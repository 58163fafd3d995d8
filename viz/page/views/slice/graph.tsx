// The dependence graph, grown a hop at a time from the criteria.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { SliceGraph } from '../../../../slicer/explain/graph.ts';
import { clip, plural } from '../../../../support/wording.ts';
import { nodesInOrder, renderDot } from '../../../dot.ts';
import { renderSvg } from '../../../graphviz.ts';
import type { Sliced } from '../../context.ts';
import { download } from '../../files.ts';
import { useKeys, useLater } from '../../hooks.ts';
import { Canvas } from '../../parts/canvas.tsx';
import { Choice } from '../../parts/controls.tsx';

/** Graphviz takes seconds for more. */
const MOST_NODES = 100;
const READABLE_NODES = 10;
const WIDTH = 32;

const UNITS = [
  { value: 'statement', label: 'Statements', hint: 'A node for all executions of a statement' },
  { value: 'step', label: 'Steps', hint: 'A node for each execution' },
] as const;

function within(whole: SliceGraph, wanted: number): { graph: SliceGraph; hops: number; furthest: number } {
  const distances = whole
    .nodes()
    .map((id) => whole.node(id).distance)
    .sort((a, b) => a - b);
  const furthest = distances.at(-1) ?? 0;
  const hops = Math.min(wanted || Math.max((distances.at(READABLE_NODES) ?? Infinity) - 1, 1), furthest);
  const graph = (whole.filterNodes((id) => whole.node(id).distance <= hops) as SliceGraph).setGraph(whole.graph()!);
  return { graph, hops, furthest };
}

/** The source is beside the graph, so a node need only recall its line. */
function narrowed(graph: SliceGraph): SliceGraph {
  const copy = graph.filterNodes(() => true) as SliceGraph;
  for (const id of graph.nodes()) {
    const node = graph.node(id);
    copy.setNode(id, { ...node, code: [clip(node.code[0], WIDTH)], detail: clip(node.detail, WIDTH - 2) });
  }
  return copy;
}

export function GraphPanel({
  run,
  slicing,
  state,
  change,
  file,
  line,
  tabs,
}: Sliced & { tabs: JSX.Element }): JSX.Element {
  const whole = useLater(() => slicing.graph({ nodes: state.nodes, maxNodes: MOST_NODES }), [slicing, state.nodes]);
  const {
    graph,
    hops = 0,
    furthest = 0,
  } = useMemo(() => whole && within(whole, state.hops), [whole, state.hops]) ?? {};
  const svg = useLater(() => graph && renderSvg(renderDot(slicing.data, narrowed(graph), false)), [graph]);
  const nodes = graph ? nodesInOrder(graph).map((id) => graph.node(id)) : [];
  // A node is at the first line of its statement.
  const starts = run
    .sitesOf(file)
    .flatMap(({ site }) => (site.lines.includes(line) ? file.lines.lineOf(site.statement[0]) : []));
  const marked = [line, ...starts].find((each) => nodes.some((node) => node.file === file.path && node.line === each));
  const grow = (by: number): void => change({ hops: Math.min(Math.max(hops + by, 1), furthest) });
  useKeys({ '+': () => grow(1), '=': () => grow(1), '-': () => grow(-1) });
  const save = async (): Promise<void> =>
    download('slice.svg', 'image/svg+xml', await renderSvg(renderDot(slicing.data, graph!)));

  return (
    <>
      <div class="bar">
        {tabs}
        <span class="spacer" />
        <small>{graph && `${nodes.length} of ${plural(graph.graph()!.total, state.nodes)}`}</small>
        <div class="segments">
          <button aria-label="One hop less" disabled={hops <= 1} onClick={() => grow(-1)}>
            −
          </button>
          <span class="hops">{plural(hops, 'hop')}</span>
          <button aria-label="One hop more" disabled={hops >= furthest} onClick={() => grow(1)}>
            +
          </button>
        </div>
      </div>
      <Canvas
        svg={svg}
        nodes={nodes.map((node) => ({
          label: `Line ${node.line}: ${node.code[0]}`,
          isMarked: node.file === file.path && node.line === marked,
        }))}
        onNode={(index) => change({ file: nodes[index].file, line: nodes[index].line })}
      >
        <button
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
        <span class="spacer" />
        <Choice
          label="A node stands for"
          options={[...UNITS]}
          value={state.nodes}
          onChange={(unit) => change({ nodes: unit, hops: 0 })}
        />
        <button disabled={!svg} onClick={save}>
          Save SVG
        </button>
      </div>
    </>
  );
}
