// Answers wait here until the server has committed them. Each has a storage entry of its own, so
// two tabs never overwrite each other; either may send an answer, and its key makes that harmless.

const randomId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");

// Storage can be full or forbidden. The deck then works from memory.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

class Outbox {
  constructor(store) {
    this.prefix = `${store}:answer:`;
    this.notes = `${store}:note:`;
    this.own = new Map();
    this.clock = 0;
  }

  // The time, but never the same twice.
  tick() {
    this.clock = Math.max(Date.now(), this.clock + 1);
    return this.clock;
  }

  add(answer) {
    const entry = { ...answer, key: `${this.tick()}-${randomId()}` };
    this.own.set(entry.key, entry);
    attempt(() => localStorage.setItem(this.prefix + entry.key, JSON.stringify(entry)));
    return entry;
  }

  // A note on a card without an answer waits here, across reloads, until it can go with one.
  keepNote(card, note) {
    attempt(() => (note ? localStorage.setItem(this.notes + card, note) : localStorage.removeItem(this.notes + card)));
  }

  keptNote(card) {
    return attempt(() => localStorage.getItem(this.notes + card));
  }

  // Oldest first, so that a change lands after the answer that it changes.
  waiting() {
    const found = new Map(this.own);
    for (const name of attempt(() => Object.keys(localStorage)) ?? []) {
      if (!name.startsWith(this.prefix) || found.has(name.slice(this.prefix.length))) continue;
      const answer = attempt(() => JSON.parse(localStorage.getItem(name)));
      if (answer) found.set(answer.key, answer);
    }
    return [...found.keys()].sort().map((key) => found.get(key));
  }

  remove(answers) {
    for (const { key } of answers) {
      this.own.delete(key);
      attempt(() => localStorage.removeItem(this.prefix + key));
    }
  }
}
