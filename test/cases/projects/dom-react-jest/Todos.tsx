import { createContext, memo, useContext, useEffect, useReducer, useState } from 'react';
const Rate = createContext(1);
function reducer(todos, action) {
  if (action.type === 'add') {
    const title = action.title.slice(1);
    return [...todos, { id: todos.length, title, done: false }];
  }
  if (action.type === 'toggle') return todos.map((todo) => (todo.id === action.id ? { ...todo, done: !todo.done } : todo));
  return todos;
}
const Item = memo(function Item({ todo, onToggle }) {
  const style = todo.done ? 'open' : 'done';
  return (
    <li className={style}>
      <input type="checkbox" aria-label={todo.title} checked={todo.done} onChange={() => onToggle(todo.id)} />
      {todo.title}
    </li>
  );
});
function Banner({ user }) {
  const greeting = 'Hello ' + user.toUpperCase();
  if (user.length > 10) return null;
  return <h1>{greeting}</h1>;
}
function Price() {
  const rate = useContext(Rate);
  const price = 10 * rate;
  return <output>{price} euros</output>;
}
function Warning({ count }) {
  if (count < 3) return null;
  return <p role="alert">Far too much to do</p>;
}
export function Todos({ initial, load }) {
  const [todos, dispatch] = useReducer(reducer, initial);
  const [draft, setDraft] = useState('');
  const [news, setNews] = useState('');
  const [likes, setLikes] = useState({ count: 0 });
  useEffect(() => {
    load?.().then((items) => {
      const count = items.length + 1;
      setNews(`${count} new messages`);
    });
  }, [load]);
  function like() {
    likes.count++;
    setLikes(likes);
  }
  const rate = 1 + 0.5;
  const isLocked = todos.length > 1;
  const shown = todos.filter((todo) => todo.id > 0);
  const link = '/users/' + initial.length;
  return (
    <Rate.Provider value={rate}>
      <Banner user="ada" />
      <Warning count={todos.length} />
      <input placeholder="Task" value={draft} onChange={(event) => setDraft(event.target.value)} />
      <button onClick={() => dispatch({ type: 'add', title: draft })}>Add</button>
      <button disabled={isLocked}>Clear</button>
      <button onClick={like}>{likes.count} likes</button>
      <a href={link}>Profile</a>
      <ul>
        {shown.map((todo) => (
          <Item key={todo.id} todo={todo} onToggle={(id) => dispatch({ type: 'toggle', id })} />
        ))}
      </ul>
      {todos.length < 5 &&
        <em>Nothing to do</em>}
      <Price />
      <p data-testid="news">{news}</p>
    </Rate.Provider>
  );
}
export function useCounter(step) {
  const [count, setCount] = useState(0);
  const next = count - step;
  return { count, add: () => setCount(next) };
}
export function Profile({ user }) {
  const name = user.fullName;
  const age = user.age + 1;
  return <p title={age}>{name.first}</p>;
}
