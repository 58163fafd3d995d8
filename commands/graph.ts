// The library's `graph`.
import type { FunctionData, FunctionOptions } from '../slicer/static/graphs.ts';
import { workingDirectory } from '../support/paths.ts';
import { demandOneOf } from '../support/problem.ts';
import {
  GRAPH_KINDS,
  renderFunctionDot,
  renderFunctionText,
  type FunctionRenderOptions,
} from '../viz/function-graphs.ts';
import { draw, FORMATS, json, type Format } from './answer.ts';

export interface FunctionGraphs extends FunctionData {
  render(format: Format, options?: FunctionRenderOptions): Promise<string>;
}

/** The static graphs of a function. Nothing is run. Rejects with a WhysliceError on bad input. */
export async function graph(options: FunctionOptions): Promise<FunctionGraphs> {
  const [{ graphsOf }, { openSource }] = await Promise.all([
    import('../slicer/static/graphs.ts'),
    import('../slicer/static/open.ts'),
  ]);
  const data = graphsOf(openSource(workingDirectory(options), options.file), options.function);
  return {
    ...data,
    async render(format, renderOptions = {}) {
      demandOneOf('format', format, FORMATS);
      demandOneOf('kind of graph', renderOptions.kind ?? 'flow', GRAPH_KINDS);
      if (format === 'json') return json(data);
      if (format === 'text') return renderFunctionText(data, renderOptions);
      return draw(renderFunctionDot(data, renderOptions.kind), format);
    },
  };
}
