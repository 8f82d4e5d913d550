// Answers wait here until the study has them. Each has a storage entry of its own, so two tabs never
// overwrite each other; either may send an answer, and its key makes that harmless.

const randomId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");

// Half an emoji, as a length limit can leave it, is no valid JSON for the server.
const toJson = (value) => JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed?.() ?? part : part));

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
    this.store = store;
    this.prefix = `${store}:answer:`;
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
    this.write(this.prefix + entry.key, entry);
    return entry;
  }

  write(name, value) {
    if (attempt(() => localStorage.setItem(name, JSON.stringify(value))) === null) this.failing = true;
  }

  // Finds out whether storage works, before there is an answer to lose.
  probe() {
    this.write(`${this.store}:opened`, true);
  }

  // The note and the half-made answer of an unanswered card wait here, across reloads.
  keepUnfinished(card, work) {
    if (work) this.write(`${this.store}:unfinished:${card}`, work);
    else attempt(() => localStorage.removeItem(`${this.store}:unfinished:${card}`));
  }

  unfinished(card) {
    return attempt(() => JSON.parse(localStorage.getItem(`${this.store}:unfinished:${card}`)));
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
