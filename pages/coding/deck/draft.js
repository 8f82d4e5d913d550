// The answer that a coder is putting together on one card, question by question.
// A value is a list of category ids, a number or a text. A passage is [start, end] in code points.

class Draft {
  // It starts from the card's standing answer, or from the `progress` of an earlier draft.
  constructor(book, answer, progress = []) {
    this.variables = book.variables;
    this.values = Object.fromEntries(book.variables.map((v) => [v.id, fitting(v, answer?.values[v.id])]));
    this.evidence = { ...answer?.evidence };
    this.revisited = answer?.state === "coded";
    this.settled = new Set();
    this.steps = []; // each either switches one category or gives a variable its value
    this.moveTo(book.variables[0]);
    for (const [id, kept, passages] of progress) {
      const variable = this.asked.find((each) => each.id === id);
      const value = variable && fitting(variable, kept);
      if (value === undefined || value.length !== kept.length) continue;
      this.moveTo(variable);
      this.give(value);
      this.evidence[id] = passages;
      if (this.marking) this.settle();
    }
    if (!this.active) this.undo();
  }

  // The variables that apply, given the answers so far.
  get asked() {
    const asked = new Map();
    for (const variable of this.variables) {
      const { variable: parent, categories } = variable.onlyIf ?? {};
      const applies = () => asked.has(parent) && this.values[parent]?.some((id) => categories.includes(id));
      if (!parent || applies()) asked.set(variable.id, variable);
    }
    return [...asked.values()];
  }

  get answer() {
    const { asked } = this;
    const marked = asked.filter(({ id, evidence }) => evidence && this.evidence[id]?.length);
    return {
      values: Object.fromEntries(asked.map(({ id }) => [id, this.values[id]])),
      evidence: Object.fromEntries(marked.map(({ id }) => [id, this.evidence[id]])),
    };
  }

  // The questions that are answered, in the order in which they were.
  get progress() {
    return [...this.settled].map((id) => [id, this.values[id], this.evidence[id] ?? []]);
  }

  get passages() {
    return (this.active?.evidence && this.evidence[this.active.id]) || [];
  }

  // `active` is the variable that the keys answer now; there is none once the answer is complete.
  moveTo(variable) {
    Object.assign(this, { active: variable, marking: false, keptPassages: 0 });
  }

  // Someone who jumps within an earlier answer wants to change that question and keep the others.
  jumpTo(variable) {
    if (this.revisited) for (const { id } of this.asked) if (this.values[id] !== undefined) this.settled.add(id);
    this.revisited = false;
    this.moveTo(variable);
  }

  choose(category) {
    const { id, kind } = this.active;
    if (kind !== "multi") return this.give([category]);
    this.toggle(id, category);
    const repeated = this.steps.some((step) => step.category === category);
    this.steps = this.steps.filter((step) => step.category !== category && (step.id !== id || step.category));
    if (!repeated) this.steps.push({ id, category });
  }

  // Accepts the value that is shown.
  confirm() {
    const value = this.values[this.active.id];
    if (value !== undefined || this.active.kind === "multi") this.give(value ?? []);
  }

  give(value) {
    const { id, evidence } = this.active;
    this.steps.push({ id, before: this.values[id] });
    this.values[id] = value;
    this.settled.delete(id);
    this.marking = evidence;
    if (!evidence) this.settle();
  }

  // Moves on to the next open question, and from the last one round to the first.
  settle() {
    const { asked, active } = this;
    const place = asked.indexOf(active);
    this.settled.add(active.id);
    this.moveTo([...asked.slice(place), ...asked.slice(0, place)].find(({ id }) => !this.settled.has(id)));
  }

  // A new selection replaces the last one, unless the coder has asked to add another.
  select(passage) {
    this.evidence[this.active.id] = [...this.passages.slice(0, this.keptPassages), ...(passage ? [passage] : [])];
  }

  // Takes back the last step, and tells whether there was one.
  undo() {
    const step = this.steps.pop();
    if (!step) return false;
    if (step.category) this.toggle(step.id, step.category);
    else this.values[step.id] = step.before;
    this.settled.delete(step.id);
    this.moveTo(this.variables.find(({ id }) => id === step.id));
    return true;
  }

  toggle(id, category) {
    const before = this.values[id] ?? [];
    this.values[id] = before.includes(category) ? before.filter((each) => each !== category) : [...before, category];
    this.settled.delete(id);
  }
}

// As much of an earlier value as today's codebook still allows.
function fitting({ kind, categories }, value) {
  if (!Array.isArray(value)) return typeof value === { number: "number", text: "string" }[kind] ? value : undefined;
  const offered = value.filter((id) => categories.some((category) => category.id === id));
  return kind === "multi" || offered.length === 1 ? offered : undefined;
}
