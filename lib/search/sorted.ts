// Everything here takes lists in ascending order.

/** How many of the values are at most `limit`. */
export function countUpTo<T extends string | number>(values: T[], limit: T): number {
  let low = 0;
  for (let high = values.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((values[middle] ?? limit) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Those of `places` that have one of `others` from `least` to `most` words further on. */
export function followedBy(places: number[], others: number[], least: number, most: number = least): number[] {
  const kept: number[] = [];
  for (let at = 0, next = 0; at < places.length && next < others.length; ) {
    const distance = (others[next] ?? 0) - (places[at] ?? 0);
    if (distance < least) next++;
    else if (distance > most) at++;
    else kept.push(places[at++] ?? 0);
  }
  return kept;
}
