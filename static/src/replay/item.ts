/** The element at an index that must be in range. */
export function item<T>(list: readonly T[], index: number): T {
  const found = list[index];
  if (found === undefined) throw new RangeError(`A list of ${list.length} has no item ${index}.`);
  return found;
}
