// Draws all of the deck but the question.

const LONG_TEXT = 400; // characters; such a text is set smaller, so that more of it is in view

class View {
  constructor(root) {
    this.root = root;
    this.parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
  }

  button(act) {
    return this.parts.moves.querySelector(`[data-act="${act}"]`);
  }

  // Long lists cut their definitions short, so the guide has those in full.
  showGuide(book) {
    const { instructions, examples, guide } = this.parts;
    instructions.textContent = book.instructions;
    const entries = book.variables.flatMap((variable) =>
      variable.categories.flatMap(({ name, definition, examples }) => {
        const lines = [...(definition && isSearchable(variable) ? [definition] : []), ...examples.map((text) => element("i", {}, text))];
        return lines.length ? [element("div", {}, element("dt", {}, name), ...lines.map((line) => element("dd", {}, line)))] : [];
      }),
    );
    examples.replaceChildren(...entries);
    guide.hidden = !book.instructions && !entries.length;
    guide.open = !book.variables.some(isSearchable);
  }

  showCard(card) {
    const { table, paper, text, fields, before, after, note } = this.parts;
    table.hidden = !card;
    text.textContent = card?.text ?? "";
    text.dataset.item = card?.item ?? "";
    note.blur();
    if (!card) return;
    paper.toggleAttribute("data-long", card.text.length > LONG_TEXT);
    paper.toggleAttribute("data-neighbours", Boolean(card.before || card.after));
    before.textContent = card.before;
    after.textContent = card.after;
    fields.replaceChildren(
      ...card.fields.flatMap(([name, value]) => [element("dt", {}, name), element("dd", { dir: "auto" }, value)]),
    );
    note.value = card.note;
    note.hidden = !card.note;
  }

  scrollToText() {
    const { paper, text, before } = this.parts;
    const spare = Math.max(paper.clientHeight - text.offsetHeight, paper.clientHeight / 4);
    paper.scrollTop = before.textContent ? text.offsetTop - spare / 2 : 0;
  }

  // The text, the answers and the buttons share the window, and each scrolls within its own place.
  fitToWindow() {
    const { table } = this.parts;
    let above = table.getBoundingClientRect().top;
    for (let node = table.parentElement; node; node = node.parentElement) above += node.scrollTop;
    if (Math.round(above) !== this.above) table.style.setProperty("--above", `${(this.above = Math.round(above))}px`);
  }

  // A list that happens to be cut between two rows would look complete.
  markHiddenOptions() {
    const { options } = this.parts;
    options.toggleAttribute("data-more", options.scrollHeight - options.scrollTop - options.clientHeight > 8);
  }

  showCodings(rows) {
    if (rows === this.codings) return;
    this.codings = rows;
    this.parts.codings.parentElement.hidden = !rows;
    this.parts.codings.replaceChildren(
      ...(rows ?? []).map((row, index) =>
        element("tr", {}, ...row.map((cell) => element(index ? "td" : "th", { dir: "auto" }, cell))),
      ),
    );
  }

  showNotice(notice) {
    this.parts.notice.hidden = !notice;
    if (notice === this.notice) return;
    this.notice = notice;
    setText(this.parts.noticeTitle, notice?.title ?? "");
    this.parts.noticeLines.replaceChildren(...(notice?.lines ?? []).map((line) => element("li", {}, line)));
    if (notice) this.parts.notice.scrollIntoView({ block: "nearest" }); // Nothing else responds meanwhile.
  }

  showSaveState(state, words) {
    this.parts.status.dataset.state = state;
    setText(this.parts.status, words);
  }

  showProgress(words, fraction) {
    setText(this.parts.progress, words);
    this.parts.bar.hidden = fraction === null;
    this.parts.bar.value = fraction ?? 0;
  }

  showCount(done, total) {
    this.showProgress(t("{done} of {total} done", { done, total }), total ? done / total : null);
  }
}
