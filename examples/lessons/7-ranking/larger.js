export function larger(x, y) {
  let max = -x;
  if (max < y) {
    max = y;
    if (x * y < 0) console.error('different signs');
  }
  return max;
}
