import { render } from 'preact';
import { App } from './app.tsx';
import { readReport } from './files.ts';
import { Live } from './live/live.tsx';
import { playground } from './live/playground.ts';
import { server } from './live/server.ts';
import './style/index.css';

// If that fails, the line that the document opens with stays, and says what may be wrong.
void readReport().then((report) => {
  const page = document.getElementById('page')!;
  page.replaceChildren();
  render(
    report.programs ? (
      <Live
        empty={report}
        programs={report.programs}
        backEnd={report.playground ? playground(report.playground) : server}
      />
    ) : (
      <App report={report} />
    ),
    page,
  );
});
