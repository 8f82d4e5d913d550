// The question that is being answered: its categories, or a field for a search, a number or a text.
// It turns keys and clicks into steps of the draft. Each method named in `actionFor` is such a step.

const OVERSHOOT = 500; // milliseconds after emptying the field, in which Backspace is not yet Undo
const MOST_PASSAGES = 20; // as in annotator/core/evidence.py
const ONE_LINE = 120; // characters, more than a row shows; laying out whole definitions would delay the next text
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, PageUp: -1, ArrowRight: 1, ArrowDown: 1, PageDown: 1 };

class Question {
  constructor(parts) {
    this.parts = parts;
    this.passages = new Passages(parts.text, parts.paper);
    this.pickers = new WeakMap();
  }

  get picker() {
    const { active } = this.draft;
    if (!this.pickers.has(active)) this.pickers.set(active, new Picker(active));
    return this.pickers.get(active);
  }

  get isTyped() {
    return ["number", "text"].includes(this.draft.active.kind);
  }

  // The action for a key, as [name, ...details]; "field" if the key is the field's; nothing if it is the deck's.
  actionFor({ key, shiftKey, target, repeat }) {
    const { draft, picker, parts } = this;
    const direction = ARROWS[key];
    const sideways = key === "ArrowLeft" || key === "ArrowRight";
    if (target === parts.paper && direction && !sideways && !draft.marking) return undefined; // It scrolls the text.
    if (key.startsWith("Page")) return draft.variables.length > 1 ? ["jumpBy", direction] : undefined;
    if (draft.marking) {
      if (direction) return ["selectBy", sideways ? "word" : "sentence", direction, shiftKey];
      return { " ": ["addPassage"], 0: ["noPassage"] }[key];
    }
    if (key === "Enter") return undefined;
    if (key === "Escape") return ["reset"];
    if (direction && !sideways) return picker.searchable ? ["highlight", direction] : ["jumpBy", direction];
    if (parts.entry.value) return "field";
    if (key === "Backspace" && (repeat || performance.now() - this.typedAt < OVERSHOOT)) return "field";
    if (sideways && (picker.highlighted || picker.parent)) return [direction > 0 ? "descend" : "ascend"];
    const category = target !== parts.entry && draft.active.categories.find((each) => each.key === key.toLowerCase());
    if (category) return ["choose", category.id];
    if (key === "/" && picker.searchable) return ["focus"];
    const writes = [...key].length === 1 && (!"?-+".includes(key) || (key === "-" && this.takesMinus));
    return writes && (this.isTyped || (picker.searchable && !picker.hasKeys)) ? "field" : undefined;
  }

  get takesMinus() {
    const { kind, minimum } = this.draft.active;
    return kind === "number" && !this.draft.marking && (minimum ?? -1) < 0;
  }

  onInput() {
    this.typedAt = performance.now();
    this.problem = "";
    if (!this.isTyped) this.picker.search(this.parts.entry.value);
  }

  focus() {
    this.parts.entry.focus({ preventScroll: true });
  }

  reset() {
    this.parts.entry.value = this.problem = "";
    this.typedAt = undefined;
    this.picker.open(undefined);
    if (this.picker.hasKeys) this.parts.entry.blur();
  }

  choose(id) {
    this.reset();
    this.draft.choose(id);
  }

  open(id) {
    this.picker.open(this.picker.byId.get(id));
  }

  highlight(by) {
    this.picker.move(by);
  }

  descend() {
    const { category, opens } = this.picker.highlighted ?? {};
    if (opens) this.picker.open(category, 0);
  }

  ascend() {
    this.picker.up();
  }

  // Returns whether the list has been scrolled so far that it needs more rows.
  extendRows() {
    const { scrollTop, scrollHeight, clientHeight } = this.parts.options;
    const needed = scrollTop > 0 && scrollHeight - scrollTop < 2 * clientHeight && this.drawnRows < this.picker.rows.length;
    if (needed) this.picker.limit = this.drawnRows + screenful();
    return needed;
  }

  showAll() {
    this.picker.limit = Infinity;
  }

  // Enter: it takes the passage, the typed answer or the highlighted row, or else what is shown.
  confirm() {
    const { draft, picker } = this;
    const typed = this.parts.entry.value.trim();
    if (draft.marking) return draft.passages.length && draft.settle();
    if (this.isTyped && typed) return draft.active.kind === "text" ? draft.give(typed) : this.giveNumber(typed);
    if (picker.highlighted?.opens) return this.descend();
    if (picker.highlighted) return this.choose(picker.highlighted.category.id);
    if (!typed) draft.confirm();
  }

  // The button, unlike Enter, never means the highlighted row.
  done() {
    if (!this.isTyped) this.reset();
    this.confirm();
  }

  giveNumber(typed) {
    const { minimum, maximum } = this.draft.active;
    const [, mark, decimals] = /^-?\d*(?:([.,])(\d+))?$/.exec(typed) ?? [];
    const value = /^-?\d*([.,]\d+)?$/.test(typed) ? Number(typed.replace(",", ".")) : NaN;
    // In English 1,000 is not a decimal number, and in German 1.000 is not.
    const grouped = decimals?.length === 3 && !(0.5).toLocaleString(language.code).includes(mark);
    if (!Number.isFinite(value) || grouped) this.problem = t("Type a plain number, such as {whole} or {part}.", { whole: "1200", part: 2.5 });
    else if (value < (minimum ?? -Infinity)) this.problem = t("The number must be at least {minimum}.", { minimum });
    else if (value > (maximum ?? Infinity)) this.problem = t("The number must be at most {maximum}.", { maximum });
    else this.draft.give(value);
  }

  jump(id) {
    this.draft.jumpTo(this.draft.asked.find((variable) => variable.id === id));
  }

  jumpBy(direction) {
    const { asked, active } = this.draft;
    const next = asked[asked.indexOf(active) + direction];
    if (next) this.draft.jumpTo(next);
  }

  // Returns whether the mouse or a finger has selected a passage.
  takeSelection() {
    const passage = this.draft.active.evidence && this.passages.selected();
    if (passage) this.draft.select(passage);
    return Boolean(passage);
  }

  selectBy(granularity, direction, extend) {
    const { draft } = this;
    getSelection().removeAllRanges();
    const started = draft.passages.length > draft.keptPassages;
    draft.select(this.passages.step(draft.passages.at(-1), granularity, direction, extend && started));
    this.passages.show(draft.passages, true);
  }

  addPassage() {
    this.draft.keptPassages = Math.min(this.draft.passages.length, MOST_PASSAGES - 1);
    getSelection().removeAllRanges();
  }

  noPassage() {
    this.draft.keptPassages = 0;
    this.draft.select(undefined);
    this.draft.settle();
  }

  // In adjudication, `suggested` has the categories that the coders chose.
  show(draft, suggested = []) {
    const { parts } = this;
    const { active, marking } = draft;
    const moved = draft !== this.draft || active !== this.active;
    if (moved && this.active?.evidence) getSelection().removeAllRanges();
    const changed = moved || marking !== this.marking;
    Object.assign(this, { draft, active, marking });
    if (moved) this.picker.suggested = suggested;
    if (changed) this.showFrame();
    const value = draft.values[active.id];
    const outOfSight = marking || this.isTyped || this.picker.searchable;
    showLine(parts.chosen, outOfSight && value !== undefined && t("Your answer: {answer}", { answer: this.inWords(active, value) }) || "");
    showLine(parts.problem, this.problem || (this.picker.query && !this.picker.rows.length ? t("No category matches.") : ""));
    showLine(parts.quoted, draft.passages.map((passage) => `“${this.passages.words(passage)}”`).join("  "));
    parts.passageDone.disabled = parts.passageAdd.disabled = !draft.passages.length;
    this.showRows(Array.isArray(value) ? value : []);
    this.showAnswersSoFar(moved);
  }

  showFrame() {
    const { parts, picker, isTyped, active, marking } = this;
    const { entry } = parts;
    this.reset();
    setText(parts.question, active.kind === "multi" ? t("{question} (all that apply)", active) : active.question);
    parts.marking.hidden = !marking;
    parts.options.hidden = marking || isTyped;
    parts.done.hidden = marking || !(isTyped || active.kind === "multi");
    parts.skipKey.hidden = this.takesMinus;
    entry.hidden = marking || !(isTyped || picker.searchable);
    entry.maxLength = active.longest;
    entry.inputMode = active.kind === "number" && !this.takesMinus ? "decimal" : "text";
    entry.ariaLabel = entry.placeholder =
      active.kind === "number" ? t("Type a number")
      : active.kind === "text" ? t("Type your answer")
      : picker.hasKeys ? t("Press / to search")
      : t("Type a code or a word, or use the arrow keys");
    // On a phone the keyboard would cover the list, so a search waits for a tap.
    const searches = !picker.hasKeys && matchMedia("(hover: hover)").matches;
    if (!entry.hidden && (isTyped || searches)) this.focus();
    else entry.blur();
  }

  showRows(chosen) {
    const { options, trail, entry } = this.parts;
    const { rows, limit, parent, query, highlight } = this.picker;
    const content = [this.active, parent, query, this.picker.suggested.join()];
    if (content.some((part, index) => part !== this.content?.[index])) {
      this.content = content;
      this.drawnRows = 0;
      options.scrollTop &&= 0;
      options.replaceChildren();
      options.toggleAttribute("data-long", this.picker.searchable);
    }
    if (this.drawnRows < Math.min(limit, rows.length)) this.addRows();
    showLine(trail, parent && !query ? `‹ ${[...this.picker.ancestors(parent), parent].map(({ name }) => name).join(" › ")}` : "");
    rows.slice(0, this.drawnRows).forEach(({ category }, index) => {
      const button = options.children[index];
      const whole = index === highlight || !this.picker.searchable;
      button.ariaPressed = chosen.includes(category.id);
      button.toggleAttribute("data-highlighted", index === highlight);
      setText(button.lastChild.lastChild, whole ? category.definition : category.definition.slice(0, ONE_LINE));
    });
    entry.setAttribute("aria-activedescendant", options.children[highlight]?.id ?? "");
    const highlighted = options.children[highlight];
    if (highlighted && highlighted !== this.revealed) reveal(options, highlighted);
    this.revealed = highlighted;
  }

  addRows() {
    const { options } = this.parts;
    const { rows, limit } = this.picker;
    const more = element("button", { type: "button", dataset: { act: "showAll" } }, t("Show all {count}", { count: rows.length }));
    options.children[this.drawnRows]?.remove();
    for (const row of rows.slice(this.drawnRows, limit)) options.append(this.row(row, this.drawnRows++));
    if (this.drawnRows < rows.length) options.append(more);
  }

  row({ category, opens, suggested }, index) {
    const { id, key, name, definition, colour } = category;
    const above = this.picker.query || suggested ? this.picker.ancestors(category).map((each) => each.name).join(" › ") : "";
    const words = element("span", { dir: "auto" }, element("b", {}, name), above && element("i", {}, above), element("small"));
    const dataset = { act: opens ? "open" : "choose", id, category: id };
    const button = element("button", { type: "button", id: `deck-row-${index}`, title: definition, dataset }, key && element("kbd", {}, key), words);
    button.toggleAttribute("data-suggested", Boolean(suggested));
    button.style.setProperty("--colour", colour);
    return button;
  }

  showAnswersSoFar(moved) {
    const { answers } = this.parts;
    const { variables, asked, active, values } = this.draft;
    answers.hidden = variables.length < 2;
    if (answers.hidden) return;
    if (variables !== this.variables) {
      this.variables = variables;
      const chip = ({ id, name, question }) =>
        element("button", { type: "button", title: question, dir: "auto", dataset: { act: "jump", id } }, element("span", {}, name), element("b"));
      answers.replaceChildren(...variables.map(chip));
    }
    variables.forEach((variable, index) => {
      const chip = answers.children[index];
      chip.hidden = !asked.includes(variable);
      chip.ariaCurrent = variable === active;
      setText(chip.lastChild, values[variable.id] === undefined ? "" : this.inWords(variable, values[variable.id]));
    });
    if (moved) reveal(answers, answers.children[variables.indexOf(active)]);
  }

  inWords({ categories }, value) {
    if (!Array.isArray(value)) return written(value);
    return categories.filter(({ id }) => value.includes(id)).map(({ name }) => name).join(", ") || t("none");
  }
}
