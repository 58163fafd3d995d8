// A teacher's table of hand-ins. Each is marked against this page's own run.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { clip } from '../../../support/wording.ts';
import { printable } from '../../printable.ts';
import { countsOf, type Mark } from '../data/marking.ts';
import { DialogButton } from '../parts/dialog.tsx';
import { useStored } from '../stored.ts';
import { handInOfFile, handInOfLink, textOfHandIn, type HandIn } from './hand-in.ts';

interface Props {
  /** The fingerprint of the exercise. */
  of: string;
  mark(guess: string[]): Mark[];
  onShow(handIn: HandIn): void;
}

function Row({ handIn, mark, onShow }: { handIn: HandIn } & Omit<Props, 'of'>): JSX.Element {
  const { right, missed, extra } = useMemo(() => countsOf(mark(handIn.guess)), [textOfHandIn(handIn)]);
  return (
    <tr>
      <th scope="row">
        <button onClick={() => onShow(handIn)}>{printable(handIn.name) || 'No name'}</button>
      </th>
      {[right, missed, extra, handIn.tries].map((count) => (
        <td>{count}</td>
      ))}
    </tr>
  );
}

function Table({ of, mark, onShow }: Props): JSX.Element {
  const [all = [], setAll] = useStored<HandIn[]>('sessionStorage', `hand-ins ${of}`);
  const [links, setLinks] = useState('');
  const [faults, setFaults] = useState<string[]>([]);

  /** Each comes with where it is from. */
  function add(found: [string, HandIn | undefined][]): void {
    const fitting = found.flatMap(([, handIn]) => (handIn?.of === of ? handIn : []));
    const known = new Set(all.map(textOfHandIn));
    // Two students who give no name may well have the same marks.
    setAll([...all, ...fitting.filter((each) => each.name === '' || !known.has(textOfHandIn(each)))]);
    setFaults(
      found
        .filter(([, handIn]) => handIn?.of !== of)
        .map(([source, handIn]) =>
          handIn
            ? `${source}${handIn.name && `, from ${handIn.name},`} is about another program or question.`
            : `${source} is no hand-in, or is cut short.`,
        ),
    );
  }
  async function addFiles(input: HTMLInputElement): Promise<void> {
    const found: [string, HandIn | undefined][] = [];
    for (const file of [...input.files!]) found.push([clip(file.name, 60), await handInOfFile(file)]);
    input.value = '';
    add(found);
  }
  function addLinks(): void {
    const each = links.split(/\s+(?=https?:)/).filter((link) => link.trim() !== '');
    add(each.map((link, i) => [`Link ${i + 1}`, handInOfLink(link)]));
    setLinks('');
  }

  return (
    <>
      <p>Only the marked lines and the name are read. They are marked against this page’s own run.</p>
      <label>
        Files
        <input type="file" multiple accept=".html" onChange={({ currentTarget }) => addFiles(currentTarget)} />
      </label>
      <label>
        Links, one on a line
        <textarea rows={2} wrap="off" value={links} onInput={({ currentTarget }) => setLinks(currentTarget.value)} />
      </label>
      <div class="controls">
        <button onClick={addLinks}>Add the links</button>
        {all.length > 0 && <button onClick={() => setAll([])}>Empty the table</button>}
      </div>
      <div class="bad" role="alert">
        {faults.map((text) => (
          <p>{printable(text)}</p>
        ))}
      </div>
      {all.length > 0 && (
        <table class="hand-ins">
          <thead>
            <tr>
              {['Name', 'Right', 'Missed', 'Too many', 'Try'].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {all.map((handIn) => (
              <Row handIn={handIn} mark={mark} onShow={onShow} />
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

export const CheckHandIns = ({ onShow, ...props }: Props): JSX.Element => (
  <DialogButton label="Check hand-ins">
    {(close) => <Table {...props} onShow={(handIn) => (close(), onShow(handIn))} />}
  </DialogButton>
);
