// Finding a category in a tree or a long list, by typing or by walking with the arrow keys.

const MOST_WITHOUT_SEARCH = 9;

// As many rows as can be in view. More are drawn when the coder scrolls, so that a long list does not delay the next text.
const screenful = () => Math.max(Math.ceil((innerHeight - 200) / 50), MOST_WITHOUT_SEARCH + 1);

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const isSearchable = ({ categories }) => categories.length > MOST_WITHOUT_SEARCH || categories.some(({ parent }) => parent);

class Picker {
  constructor({ categories }) {
    this.byId = new Map(categories.map((category) => [category.id, category]));
    this.children = new Map();
    for (const category of categories) {
      const parent = this.byId.get(category.parent);
      if (!this.children.has(parent)) this.children.set(parent, []);
      this.children.get(parent).push(category);
    }
    this.searchable = isSearchable({ categories });
    this.hasKeys = categories.some(({ key }) => key);
    this.index = categories.map((category) => ({
      category,
      name: folded(category.name),
      words: folded(category.name).split(/[^\p{L}\p{N}]+/u),
      above: folded(this.ancestors(category).map(({ name }) => name).join(" ")),
      definition: folded(category.definition),
    }));
    this.suggested = []; // ids of the categories that stand above the whole list
    this.open(undefined);
  }

  ancestors(category) {
    const parent = this.byId.get(category.parent);
    return parent ? [...this.ancestors(parent), parent] : [];
  }

  // Lists a category itself and then its children, or the top of the tree.
  open(parent, highlight = -1) {
    const below = (this.children.get(parent) ?? []).map((category) => ({ category, opens: this.children.has(category) }));
    const suggested = this.searchable ? this.suggested.filter((id) => this.byId.has(id)) : [];
    const first = parent ? [{ category: parent }] : suggested.map((id) => ({ category: this.byId.get(id), suggested: true }));
    this.list([...first, ...below], { parent, highlight, query: "" });
  }

  search(typed) {
    const query = folded(typed).trim();
    if (!query) return this.open(this.parent);
    const ranked = this.index.map((entry) => [rank(entry, query), entry.category]).filter(([place]) => place < Infinity);
    const rows = ranked.sort(([one], [other]) => one - other).map(([, category]) => ({ category }));
    this.list(rows, { highlight: 0, query });
  }

  list(rows, state) {
    Object.assign(this, { rows, limit: screenful() }, state);
    this.move(0);
  }

  get highlighted() {
    return this.rows[this.highlight];
  }

  move(by) {
    if (by) this.highlight = Math.max(Math.min(this.highlight + by, this.rows.length - 1), 0);
    if (this.highlight >= this.limit) this.limit = this.highlight + screenful();
  }

  up() {
    const { parent } = this;
    if (!parent) return this.open(undefined);
    this.open(this.byId.get(parent.parent));
    this.move(this.rows.findIndex(({ category, suggested }) => category === parent && !suggested) + 1);
  }
}

// The whole name or its first word, which is a tree's code, comes first. Then come matches at the start
// of a word, inside a word, in a parent's name and in the definition.
function rank({ name, words, above, definition }, query) {
  if (name === query) return 0;
  if (name.startsWith(query)) return name[query.length] === " " ? 1 : 2;
  const rankOf = (term) => {
    const found = [words.some((word) => word.startsWith(term)), ...[name, above, definition].map((text) => text.includes(term))];
    return found.includes(true) ? 3 + found.indexOf(true) : Infinity;
  };
  return Math.max(...query.split(/\s+/).map(rankOf));
}
