// What a function's graph shows of one line, in words.
import type { FunctionData, FunctionEdge } from '../../../slicer/static/graphs.ts';
import type { GraphKind } from '../../function-graphs.ts';

function sentenceOf(
  { nodes, flow, postDominators, dependences }: FunctionData,
  graph: GraphKind,
  node: number,
): string {
  const sharesLine = (index: number): boolean => nodes.filter(({ line }) => line === nodes[index].line).length > 1;
  function nameOf(index: number): string {
    const { line, text } = nodes[index];
    if (index === 0 || line === null) return index === 0 ? 'entry' : 'exit';
    return sharesLine(index) ? `\`${text}\`` : `line ${line}`;
  }
  /** The other ends of the edges that have the node at this end. */
  const list = (edges: FunctionEdge[], end: 'from' | 'to'): string =>
    edges
      .filter((edge) => edge[end] === node)
      .map(
        ({ from, to, labels }) =>
          nameOf(end === 'to' ? from : to) + (labels.length > 0 ? ` (${labels.join(', ')})` : ''),
      )
      .join(', ');

  const subject = nameOf(node).replace(/^[a-z]/, (letter) => letter.toUpperCase());
  if (graph === 'flow') return `${subject} leads to ${list(flow, 'from')}.`;
  if (graph === 'postdominators')
    return `The nearest post-dominator of ${nameOf(node)} is ${list(postDominators, 'to')}.`;
  const parts = ['control', 'data'].flatMap((kind) => {
    const causes = list(
      dependences.filter((edge) => edge.kind === kind),
      'to',
    );
    return causes === '' ? [] : `${kind} dependent on ${causes}`;
  });
  return `${subject} ${parts.length === 0 ? 'depends on nothing' : `is ${parts.join(', and ')}`}.`;
}

/** A sentence for each node of the line. */
export const neighboursOf = (data: FunctionData, graph: GraphKind, line: number): string[] =>
  data.nodes.flatMap((node, index) => (node.line === line ? sentenceOf(data, graph, index) : []));
