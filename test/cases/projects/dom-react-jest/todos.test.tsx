import '@testing-library/jest-dom';
import { act, fireEvent, render, renderHook, screen, waitFor, within } from '@testing-library/react';
import { Profile, Todos, useCounter } from './Todos';
const two = () => [{ id: 0, title: 'wash', done: false }, { id: 1, title: 'cook', done: false }];
const load = async () => ['a', 'b'];
test('typed', () => {
  render(<Todos initial={two()} />);
  fireEvent.change(screen.getByPlaceholderText('Task'), { target: { value: 'buy milk' } });
  fireEvent.click(screen.getByRole('button', { name: 'Add' }));
  expect(screen.getByText('buy milk')).toBeInTheDocument();
});
test('class', () => {
  const { getByRole } = render(<Todos initial={two()} />);
  expect(getByRole('listitem')).toHaveClass('open');
});
test('context', () => {
  const { container } = render(<Todos initial={two()} />);
  expect(container.querySelector('output').textContent).toBe('12 euros');
});
test('disabled', () => {
  render(<Todos initial={two()} />);
  expect(screen.getByText('Clear')).toBeEnabled();
});
test('count', () => {
  render(<Todos initial={two()} />);
  expect(within(screen.getByRole('list')).getAllByRole('listitem')).toHaveLength(2);
});
test('absent', () => {
  render(<Todos initial={two()} />);
  screen.getByRole('alert');
});
test('present', () => {
  render(<Todos initial={two()} />);
  expect(screen.queryByText('Nothing to do')).not.toBeInTheDocument();
});
test('find', async () => {
  render(<Todos initial={two()} load={load} />);
  await screen.findByText(/2 new messages/);
});
test('wait', async () => {
  render(<Todos initial={two()} load={load} />);
  await waitFor(() => expect(screen.getByTestId('news')).toHaveTextContent('2 new'));
});
test('stale', () => {
  render(<Todos initial={two()} />);
  fireEvent.click(screen.getByText('0 likes'));
  screen.getByText('1 likes');
});
test('hook', () => {
  const { result } = renderHook(() => useCounter(2));
  act(() => result.current.add());
  expect(result.current.count).toBe(2);
});
test('href', () => {
  render(<Todos initial={two()} />);
  expect(screen.getByRole('link')).toHaveAttribute('href', '/users/1');
});
test('snapshot', () => {
  render(<Todos initial={two()} />);
  expect(screen.getByRole('listitem')).toMatchInlineSnapshot(`
    <li
      class="open"
    >
      <input
        aria-label="cook"
        type="checkbox"
      />
      cook
    </li>
  `);
});
test('crash', () => void render(<Profile user={{ name: { first: 'Ada' }, age: 36 }} />));
test('unchanged', () => {
  render(<Todos initial={two()} />);
  fireEvent.click(screen.getByRole('button', { name: 'Add' }));
  expect(screen.getByText('Clear')).toBeEnabled();
});
