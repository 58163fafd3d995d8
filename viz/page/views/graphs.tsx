// The control flow, the post-dominators and the dependences of the function at the cursor.
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { GRAPH_KINDS, GRAPH_TITLES, renderBareFunctionDot, renderFunctionDot } from '../../function-graphs.ts';
import { renderSvg } from '../../graphviz.ts';
import { filesOf, type Liveness, type Sliced } from '../context.ts';
import { ask, settled } from '../course/inquiry.ts';
import { neighboursOf } from '../course/neighbours.ts';
import { Text } from '../data/text.ts';
import { download } from '../files.ts';
import { useLater } from '../hooks.ts';
import { Canvas } from '../parts/canvas.tsx';
import { Choice, Prose } from '../parts/controls.tsx';
import { Files, Listing } from '../parts/listing.tsx';

/** Graphviz takes seconds for more. */
const MOST_NODES = 100;

const MEANINGS = {
  flow: 'An arrow leads to what can run next.',
  postdominators: 'Each node hangs from the nearest one that every way from it to the exit passes.',
  dependence: 'An arrow leads from a cause to what may depend on it.',
};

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
  const subject = data?.function === undefined ? 'the top level' : `\`${data.function}\``;
  const lines = new Set(data?.file === file.path ? nodes.map((node) => node.line) : []);
  const go = (to: number): void => change({ file: file.path, line: to });
  const save = async (): Promise<void> =>
    download(`${state.graph}.svg`, 'image/svg+xml', await renderSvg(renderFunctionDot(data!, state.graph)));

  return (
    <>
      <section class="question">
        <h1 aria-live="polite">
          <Prose
            text={problem ? `${problem.message}.` : data ? `The graphs of ${subject}` : 'Working out the graphs…'}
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
          <div class="neighbours scrolls" role="status" tabIndex={0}>
            {data?.file === file.path &&
              neighboursOf(data, state.graph, line).map((text) => (
                <p>
                  <Prose text={text} />
                </p>
              ))}
          </div>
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
              label={GRAPH_TITLES[state.graph]}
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
