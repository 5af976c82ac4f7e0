/**
 * Matches the items of an old list to those of a new one. The longest run that the two lists share
 * is kept, and the items between go by position. The order never changes, so nothing has to be
 * moved.
 * @param {string[]} olds
 * @param {string[]} nexts
 * @returns {(number | undefined)[]} An index into `olds` for each of `nexts`.
 */
export function align(olds, nexts) {
  /** @type {(number | undefined)[]} */
  const sources = [];
  let free = 0;
  for (const [old, next] of [...shared(olds, nexts), [olds.length, nexts.length]]) {
    while (sources.length < next) sources.push(free < old ? free++ : undefined);
    if (next < nexts.length) sources.push(old);
    free = old + 1;
  }
  return sources;
}

/**
 * A longest common subsequence, as pairs of indices.
 * @param {string[]} olds
 * @param {string[]} nexts
 */
function shared(olds, nexts) {
  const pairs = [];
  let start = 0;
  // Most lists, such as a grid's cells, have not changed at all.
  for (; start < olds.length && olds[start] === nexts[start]; start++) pairs.push([start, start]);
  const [a, b] = [olds.slice(start), nexts.slice(start)];
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const skipping = Math.max(longest[i + 1][j], longest[i][j + 1]);
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : skipping;
    }
  }
  for (let [i, j] = [0, 0]; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) pairs.push([start + i++, start + j++]);
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return pairs;
}
