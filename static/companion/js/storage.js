// localStorage, which may be full or forbidden. The page then works from memory alone.

export function load(key) {
  return withStorage((storage) => JSON.parse(storage.getItem(key)));
}

export function save(key, value) {
  withStorage((storage) => storage.setItem(key, JSON.stringify(value)));
}

export function discard(key) {
  withStorage((storage) => storage.removeItem(key));
}

export function keysUnder(prefix) {
  return withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix))) ?? [];
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
