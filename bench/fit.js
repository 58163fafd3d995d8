// Fits the weights of the combined ranking: a conditional logit, which makes the known faults as likely as it can.

/** Pulls the weights toward 0, as there are few bugs for each. */
const PENALTY = 0.5;
const ROUNDS = 600;
const RATE = 0.03;

function chancesOf(rows, weights) {
  const names = Object.keys(weights);
  const odds = rows.map(({ values }) => Math.exp(names.reduce((sum, name) => sum + weights[name] * values[name], 0)));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}

/** A bug has `groups`, each a list of `{ file, line, isFaulty, values }`. */
export function fit(bugs, names) {
  const weights = Object.fromEntries(names.map((name) => [name, 0]));
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = names.map((name) => -PENALTY * weights[name]);
    for (const { groups } of bugs) {
      const telling = groups.filter((rows) => rows.some(({ isFaulty }) => isFaulty));
      for (const rows of telling) {
        const chances = chancesOf(rows, weights);
        const found = rows.reduce((sum, { isFaulty }, i) => sum + (isFaulty ? chances[i] : 0), 0);
        rows.forEach(({ isFaulty, values }, i) => {
          const pull = ((isFaulty ? chances[i] / found : 0) - chances[i]) / telling.length;
          names.forEach((name, k) => (slopes[k] += pull * values[name]));
        });
      }
    }
    names.forEach((name, k) => (weights[name] += RATE * slopes[k]));
  }
  return weights;
}

/** As `locate` ranks with these weights. */
export function rank({ groups }, weights) {
  const ranked = new Map();
  for (const rows of groups) {
    chancesOf(rows, weights).forEach((chance, i) => {
      const { file, line, index } = rows[i];
      ranked.set(index, { file, line, score: 1 - (1 - chance) * (1 - (ranked.get(index)?.score ?? 0)) });
    });
  }
  return [...ranked.values()]
    .map((each) => ({ ...each, score: Number(each.score.toPrecision(9)) }))
    .sort((a, b) => b.score - a.score);
}

/** The mean, over the groups that ran a fault, of how surprising that is, in nats. */
export function surprise({ groups }, weights) {
  const each = groups.flatMap((rows) => {
    const found = chancesOf(rows, weights).reduce((sum, chance, i) => sum + (rows[i].isFaulty ? chance : 0), 0);
    return found > 0 ? -Math.log(found) : [];
  });
  return each.reduce((a, b) => a + b, 0) / (each.length || 1);
}
