// Fits the weights of the combined ranking: a conditional logit, which makes the known faults as likely as it can.
// A bug has a `weight`, and `groups`. Each of those has `rows` of `{ file, line, index, isFaulty }`, and by the name of
// a signal, `columns` with its value for each row.

/** Pulls the weights toward 0, as there are few bugs for each. */
const PENALTY = 1;
const MOST_ROUNDS = 30;
const LONGEST_STEP = 1;
const CLOSE_ENOUGH = 0.01;
/** A statement with less of a chance hardly bends the likelihood, and leaving it out of that saves most of the time. */
const NEGLIGIBLE = 1e-4;

const sum = (values) => values.reduce((a, b) => a + b, 0);

function chancesOf({ rows, columns }, weights) {
  const logs = new Float64Array(rows.length);
  for (const [name, weight] of Object.entries(weights)) {
    const column = columns[name];
    for (let i = 0; i < logs.length; i++) logs[i] += weight * column[i];
  }
  const odds = logs.map(Math.exp);
  const total = sum(odds);
  return odds.map((each) => each / total);
}

const tellingOf = ({ groups }) => groups.filter(({ rows }) => rows.some(({ isFaulty }) => isFaulty));
const chanceOfFault = ({ rows }, chances) => sum(chances.filter((_, i) => rows[i].isFaulty));

/** Each row is an equation, with its right side last. */
function solve(equations) {
  for (const [i, pivot] of equations.entries())
    for (const row of equations.filter((each) => each !== pivot)) {
      const factor = row[i] / pivot[i];
      pivot.forEach((value, j) => (row[j] -= factor * value));
    }
  return equations.map((row, i) => row.at(-1) / row[i]);
}

/** One step of Fisher's scoring: the slope of the likelihood, over the covariance of the signals. */
function stepFrom(bugs, weights) {
  const names = Object.keys(weights);
  const equations = names.map((own) =>
    Float64Array.of(...names.map((name) => (name === own ? PENALTY : 0)), -PENALTY * weights[own]),
  );
  const offsets = new Float64Array(names.length);
  for (const bug of bugs)
    for (const group of tellingOf(bug)) {
      const [chances, share] = [chancesOf(group, weights), bug.weight / tellingOf(bug).length];
      const [columns, found] = [names.map((name) => group.columns[name]), chanceOfFault(group, chances)];
      const means = columns.map((column) => chances.reduce((total, chance, i) => total + chance * column[i], 0));
      chances.forEach((chance, i) => {
        if (chance < NEGLIGIBLE && !group.rows[i].isFaulty) return;
        for (let j = 0; j < names.length; j++) offsets[j] = columns[j][i] - means[j];
        equations.forEach((equation, j) => {
          for (let k = 0; k < names.length; k++) equation[k] += share * chance * offsets[j] * offsets[k];
          if (group.rows[i].isFaulty) equation[names.length] += (share * chance * offsets[j]) / found;
        });
      });
    }
  return solve(equations);
}

/** `start` only saves time. */
export function fit(bugs, names, start = {}) {
  const weights = Object.fromEntries(names.map((name) => [name, start[name] ?? 0]));
  for (let round = 0, longest = Infinity; round < MOST_ROUNDS && longest > CLOSE_ENOUGH; round++) {
    const step = stepFrom(bugs, weights);
    longest = Math.max(...step.map(Math.abs));
    names.forEach((name, i) => (weights[name] += step[i] * Math.min(1, LONGEST_STEP / longest)));
  }
  return weights;
}

/** As `locate` ranks with these weights. */
export function rank({ groups }, weights) {
  const ranked = new Map();
  for (const group of groups)
    chancesOf(group, weights).forEach((chance, i) => {
      const row = group.rows[i];
      ranked.set(row.index, { ...row, score: 1 - (1 - chance) * (1 - (ranked.get(row.index)?.score ?? 0)) });
    });
  return [...ranked.values()]
    .map((each) => ({ ...each, score: Number(each.score.toPrecision(9)) }))
    .sort((a, b) => b.score - a.score);
}

/** The mean, over the groups that ran a fault, of how surprising that is, in nats. */
export function surprise(bug, weights) {
  const each = tellingOf(bug).map((group) => -Math.log(chanceOfFault(group, chancesOf(group, weights))));
  return sum(each) / (each.length || 1);
}
