// The answer that a coder is putting together on one card, step by step.

class Draft {
  // It starts from the card's standing answer, less the categories that the codebook no longer offers.
  constructor(book, answer) {
    this.variables = book.variables;
    const offered = (v) => answer?.values[v.id]?.filter((id) => v.categories.some((category) => category.id === id));
    this.values = Object.fromEntries(book.variables.map((variable) => [variable.id, offered(variable)]));
    this.steps = []; // each either switches one category or settles a variable
  }

  // The variables that apply, given the answers so far.
  get asked() {
    const asked = [];
    for (const variable of this.variables) {
      const { variable: parent, categories } = variable.onlyIf ?? {};
      const applies = () => asked.some((v) => v.id === parent) && this.values[parent]?.some((id) => categories.includes(id));
      if (!parent || applies()) asked.push(variable);
    }
    return asked;
  }

  // The variable that the keys answer now; none once the answer is complete.
  get active() {
    return this.asked.find((variable) => !this.steps.some((step) => step.settles === variable.id));
  }

  get answer() {
    return Object.fromEntries(this.asked.map(({ id }) => [id, this.values[id]]));
  }

  choose(variable, category) {
    if (!variable.multi) return this.settle(variable, [category]);
    this.toggle(variable.id, category);
    const repeated = this.steps.some((step) => step.category === category);
    this.steps = this.steps.filter((step) => step.settles !== variable.id && step.category !== category);
    if (!repeated) this.steps.push({ variable: variable.id, category });
  }

  confirm() {
    const { active } = this;
    if (active.multi || this.values[active.id]?.length) this.settle(active, this.values[active.id] ?? []);
  }

  // Takes back the last step, and tells whether there was one.
  undo() {
    const step = this.steps.pop();
    if (step?.settles) this.values[step.settles] = step.before;
    else if (step) this.toggle(step.variable, step.category);
    return Boolean(step);
  }

  settle({ id }, value) {
    this.steps.push({ settles: id, before: this.values[id] });
    this.values[id] = value;
  }

  toggle(id, category) {
    const before = this.values[id] ?? [];
    this.values[id] = before.includes(category) ? before.filter((each) => each !== category) : [...before, category];
  }
}
