import assert from 'node:assert';
enum Level {
  Off,
  Loud,
}
interface Options {
  level?: Level;
}
const levelOf = ({ level }: Options): Level => (level as Level) || Level.Loud; //! 2
assert.deepStrictEqual([{}, { level: Level.Off }].map(levelOf), [Level.Loud, Level.Off]);
