// The control flow, the post-dominators and the dependences of the function at the cursor.
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { FunctionData } from '../../../slicer/static/graphs.ts';
import { GRAPH_KINDS, GRAPH_TITLES, renderBareFunctionDot, renderFunctionDot } from '../../function-graphs.ts';
import { renderSvg } from '../../graphviz.ts';
import { filesOf, type Liveness, type Sliced } from '../context.ts';
import { ask, settled } from '../course/inquiry.ts';
import { Text } from '../data/text.ts';
import { download } from '../files.ts';
import { useLater } from '../hooks.ts';
import { Canvas } from '../parts/canvas.tsx';
import { Choice, Prose } from '../parts/controls.tsx';
import { Files, Listing } from '../parts/listing.tsx';
import type { State } from '../state.ts';

/** Graphviz takes seconds for more. */
const MOST_NODES = 100;

const MEANINGS = {
  flow: 'An arrow leads to what can run next.',
  postdominators: 'Each node hangs from the nearest one that every way from it to the exit passes.',
  dependence: 'An arrow leads from a cause to what may depend on it.',
};

const nameOf = (data: FunctionData): string => (data.function === undefined ? 'the top level' : `\`${data.function}\``);

/** The neighbours of a line's nodes, which says in words what the picture shows. */
function neighboursOf(data: FunctionData, graph: State['graph'], line: number): string {
  const { nodes, flow, postDominators, dependences } = data;
  const list = (edges: FunctionData['flow'], own: 'from' | 'to'): string => {
    const others = edges.flatMap(({ from, to, labels }) => {
      const [here, there] = own === 'from' ? [from, to] : [to, from];
      const name =
        nodes[there].line === null || there === 0 ? (there === 0 ? 'entry' : 'exit') : `line ${nodes[there].line}`;
      return nodes[here].line === line ? name + (labels.length > 0 ? ` (${labels.join(', ')})` : '') : [];
    });
    return [...new Set(others)].join(', ');
  };
  const causes = (kind: string): string =>
    list(
      dependences.filter((edge) => edge.kind === kind),
      'to',
    );
  const parts = {
    flow: [['leads to', list(flow, 'from')]],
    postdominators: [['is post-dominated first by', list(postDominators, 'to')]],
    dependence: [
      ['is control dependent on', causes('control')],
      ['is data dependent on', causes('data')],
    ],
  }[graph].filter(([, names]) => names !== '');
  return parts.length === 0 ? '' : `Line ${line} ${parts.map((part) => part.join(' ')).join(', and ')}.`;
}

export function GraphsView({ live, state, change, run, file, line }: Sliced & { live: Liveness }): JSX.Element {
  const reply = useLater(
    () => settled(ask(live.backEnd, { kind: 'graphs', name: file.path, text: file.source.text, line })),
    [file, line],
  );
  // The picture stays while the cursor moves within its function.
  const latest = useRef(reply);
  const { answer: { data } = {}, problem } = (latest.current = reply ?? latest.current) ?? {};
  const isTooLarge = data !== undefined && data.nodes.length > MOST_NODES;
  const dot = data && !isTooLarge ? renderBareFunctionDot(data, state.graph) : undefined;
  const svg = useLater(() => dot && renderSvg(dot), [dot]);
  const nodes = data?.nodes ?? [];
  const lines = new Set(data?.file === file.path ? nodes.map((node) => node.line) : []);
  const go = (to: number): void => change({ file: file.path, line: to });
  const save = async (): Promise<void> =>
    download(`${state.graph}.svg`, 'image/svg+xml', await renderSvg(renderFunctionDot(data!, state.graph)));

  return (
    <>
      <section class="question">
        <h1 aria-live="polite">
          <Prose
            text={problem ? `${problem.message}.` : data ? `The graphs of ${nameOf(data)}` : 'Working out the graphs…'}
          />
        </h1>
        <p class="share">They come from the text alone. Click a line of another function for the graphs of that.</p>
      </section>
      <main class="split graphs">
        <section class="pane">
          <div class="bar">
            <Files files={filesOf(run, [])} value={file.path} onChange={(path) => change({ file: path, line: 0 })} />
          </div>
          <Listing
            text={Text.of(file)}
            rowOf={(each) => (lines.has(each) ? { gutter: '●', label: 'in the graph' } : {})}
            kept={[...lines].filter((each) => each !== null)}
            cursor={line}
            onCursor={go}
          />
          <p class="neighbours" role="status">
            {data && neighboursOf(data, state.graph, line)}
          </p>
        </section>
        <section class="pane">
          <div class="bar">
            <Choice
              look="tabs"
              label="Graph"
              options={GRAPH_KINDS.map((value) => ({ value, label: GRAPH_TITLES[value] }))}
              value={state.graph}
              onChange={(graph) => change({ graph })}
            />
          </div>
          {isTooLarge || problem ? (
            <p class="empty">{isTooLarge && `The page draws no graph of more than ${MOST_NODES} nodes.`}</p>
          ) : (
            <Canvas
              svg={svg}
              nodes={nodes.map((node) => ({
                label: node.line === null ? node.text : `Line ${node.line}: ${node.text}`,
                isMarked: node.line === line,
              }))}
              onNode={(index) => nodes[index].line !== null && go(nodes[index].line)}
            />
          )}
          <div class="caption">
            <span>{MEANINGS[state.graph]}</span>
            {state.graph === 'dependence' && (
              <>
                <span class="edge data">data</span>
                <span class="edge control">control</span>
              </>
            )}
            <span class="spacer" />
            <button disabled={!svg} onClick={save}>
              Save SVG
            </button>
          </div>
        </section>
      </main>
    </>
  );
}
