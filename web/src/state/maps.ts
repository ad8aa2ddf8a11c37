/** A copy of `map` with `value` under `key`, or with undefined without `key`. */
export function replaceEntry<Value>(
  map: ReadonlyMap<string, Value>,
  key: string,
  value: Value | undefined,
): ReadonlyMap<string, Value> {
  const copy = new Map(map);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  return copy;
}

/** Records are immutable, so a part that an edit has not replaced keeps its value. */
export function memoise<Key extends object, Value>(compute: (key: Key) => Value) {
  const values = new WeakMap<Key, Value>();
  return (key: Key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
