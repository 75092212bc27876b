/** For what is slow to make. Keys come from users, so only the latest are kept. */
export function remember<Key, Value>(make: (key: Key) => Value, most = 64): (key: Key) => Value {
  const known = new Map<Key, Value>()
  return (key) => {
    if (known.has(key)) return known.get(key) as Value
    if (known.size >= most) known.clear()
    const value = make(key)
    known.set(key, value)
    return value
  }
}
