/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function addTo<T, K>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The items that do not fit into a total once all the cheaper ones are in. */
export function pastTotal<T>(items: T[], costOf: (item: T) => number, total: number): T[] {
  if (items.reduce((sum, item) => sum + costOf(item), 0) <= total) return [];
  let left = total;
  return items
    .toSorted((a, b) => costOf(a) - costOf(b))
    .filter((item) => {
      left -= costOf(item);
      return left < 0;
    });
}
