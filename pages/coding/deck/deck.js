// The deck holds some cards and advances without waiting. An answer is tied to the card on screen at
// the moment of the key press, and goes to the outbox before anything else. A subclass says where the
// cards come from and where the outbox goes: `deliver` and `saveState`.
//
// A card keeps its `note`, the `progress` of a half-made answer, and `given`, the answers that it got in
// this deck, oldest first. A card of an adjudication list may have `decided`, the lead's earlier answer.

const KEYS = { Backspace: "undo", ArrowLeft: "back", ArrowRight: "forward", Enter: "confirm", "?": "unsure", "-": "skip", "+": "note" };
const OWN_ACTIONS = ["undo", "back", "forward", "unsure", "skip", "note"];
const REPEATING_ACTIONS = ["highlight", "selectBy", "jumpBy"];
const DOUBLE_TAP = { milliseconds: 500, pixels: 30 };

const standing = (card) => card?.given.at(-1) ?? card?.decided;

class Deck {
  constructor(root, data) {
    setLanguage(root, data.language);
    Object.assign(this, { data, view: new View(root), outbox: new Outbox(data.store), listening: new AbortController() });
    const { parts } = this.view;
    this.question = new Question(parts);
    this.history = []; // answered cards, oldest first
    this.hand = []; // unanswered cards; the first is on screen unless the coder has gone back
    this.steps = 0; // how far back they have gone
    this.drafts = new WeakMap(); // by card
    this.listen(document, "keydown", (event) => this.onKey(event));
    this.listen(root, "click", (event) => this.onClick(event));
    this.listen(parts.note, "input", () => this.onNote(parts.note.value));
    this.listen(parts.entry, "input", () => this.act("onInput"));
    this.listen(parts.options, "scroll", () => (this.draft && this.question.extendRows() ? this.draw() : this.view.markHiddenOptions()));
    this.listen(document, "selectionchange", () => this.draft && this.question.takeSelection() && this.draw());
    // A clicked button must not keep the focus, or Enter would press it again.
    this.listen(root, "mousedown", (event) => event.target.closest("button") && event.preventDefault());
    this.listen(window, "resize", () => (this.view.fitToWindow(), this.view.markHiddenOptions()));
    showLine(parts.name, data.name);
  }

  listen(target, type, handler) {
    target.addEventListener(type, handler, { signal: this.listening.signal, capture: true });
  }

  get card() {
    return this.steps ? this.history.at(-this.steps) : this.hand[0];
  }

  get draft() {
    const { card, book, drafts } = this;
    if (!card || !book?.variables.length) return undefined;
    if (!drafts.has(card)) drafts.set(card, new Draft(book, standing(card), card.progress));
    return drafts.get(card);
  }

  newCard(card) {
    return { ...card, given: [], note: card.decided?.note ?? "", ...this.outbox.unfinished(card.id) };
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { target, key } = event;
    const { note, entry } = this.view.parts;
    if (target === note && (key === "Enter" || key === "Escape")) return note.blur();
    if (target !== entry && target.closest?.("input, textarea, select")) return;
    const control = target.closest?.("button, a, summary");
    if (control && (key === "Enter" || key === " ")) return;
    const action = (this.draft && !this.paused && this.question.actionFor(event)) || (KEYS[key] && [KEYS[key]]);
    if (action === "field") return this.question.focus();
    if (!action) return;
    event.preventDefault();
    if (event.repeat && !REPEATING_ACTIONS.includes(action[0])) return;
    control?.blur(); // or it would take the next Enter
    this.act(...action);
  }

  onClick(event) {
    const button = event.target.closest("button[data-act]");
    if (button && !this.isSecondTap(event, button)) this.act(button.dataset.act, Number(button.dataset.id));
  }

  // The second half of a double tap would answer a text that nobody has read. Paging is harmless.
  isSecondTap({ detail, timeStamp, clientX, clientY }, button) {
    if (!detail || ["back", "forward"].includes(button.dataset.act)) return false;
    const { time, x, y } = this.tap ?? {};
    if (timeStamp - time < DOUBLE_TAP.milliseconds && Math.hypot(clientX - x, clientY - y) < DOUBLE_TAP.pixels) return true;
    this.tap = { time: timeStamp, x: clientX, y: clientY };
    return false;
  }

  // Each keystroke is kept at once. Only the newest wording is delivered, after a pause.
  onNote(note) {
    const { card } = this;
    if (!card) return;
    card.note = note;
    if (!standing(card)) return this.keepUnfinished(card);
    if (this.typed?.card === card) this.outbox.remove([this.typed.entry]);
    this.typed = { card, entry: this.enqueue(card) };
    this.deliver({ typing: true });
    this.draw();
  }

  get paused() {
    return Boolean(this.notice);
  }

  act(name, ...details) {
    const { card, draft } = this;
    if (this.paused) {
      if (name === "confirm" && this.notice && !this.notice.awaited) this.closeNotice();
    } else if (OWN_ACTIONS.includes(name)) {
      if (draft || (this.book && (name === "undo" || name === "back"))) this[name]();
    } else if (draft) {
      this.question[name](...details);
      if (!draft.active) this.answer("coded");
      else this.keepProgress(card, draft);
    }
    this.draw();
  }

  keepProgress(card, draft) {
    if (standing(card)) return;
    card.progress = draft.progress;
    this.keepUnfinished(card);
  }

  keepUnfinished(card) {
    const { id, note, progress } = card;
    this.outbox.keepUnfinished(id, !standing(card) && (note || progress?.length) ? { note, progress } : null);
  }

  unsure() {
    this.answer("unsure");
  }

  skip() {
    this.answer("skipped");
  }

  note() {
    this.view.parts.note.hidden = false;
    this.view.parts.note.focus();
  }

  answer(state) {
    const { card, draft } = this;
    const seconds = (performance.now() - this.shownAt) / 1000 + (standing(card)?.seconds ?? 0);
    // Undo comes back to the last question, with the answers before it still there.
    const progress = standing(card) ? [] : draft.progress.slice(0, state === "coded" ? -1 : undefined);
    const said = state === "coded" ? draft.answer : { values: {} };
    card.given.push({ ...said, state, seconds, progress, version: this.book.version, at: this.outbox.tick() });
    card.progress = [];
    this.browsing = false;
    if (this.steps) this.steps -= 1;
    else if (card.practice) this.notice = { title: t("Checking…"), lines: [], awaited: card.id, practice: true };
    else this.history.push(this.hand.shift());
    this.drafts.delete(card);
    this.enqueue(card);
    this.deliver();
  }

  // Puts what now stands on the card, with its note, in the outbox.
  enqueue(card) {
    const { state, values, evidence, version, seconds } = standing(card) ?? { state: "undone", version: this.book.version };
    const { round, item, note } = card;
    const entry = this.outbox.add({ state, values, evidence, version, seconds, note, round, item, tab: this.tab });
    this.keepUnfinished(card);
    return entry;
  }

  // Takes back the last step on this card. Without one, it takes back the answer that the coder has
  // paged to, or else their newest; whatever that answer had replaced stands again.
  undo() {
    if (this.draft?.undo()) return this.keepProgress(this.card, this.draft);
    if (!this.history.length) return;
    const newer = (one, other) => (standing(one).at > standing(other).at ? one : other);
    const card = this.browsing && this.steps ? this.card : this.history.reduce(newer);
    const place = this.history.indexOf(card);
    card.progress = card.given.pop().progress;
    this.drafts.delete(card);
    this.browsing = false;
    this.steps = card.given.length ? this.history.length - place : 0;
    if (!card.given.length) {
      this.history.splice(place, 1);
      this.hand.unshift(Object.assign(card, { undone: true }));
    }
    this.enqueue(card);
    this.deliver();
  }

  back() {
    this.turnTo(this.steps + 1);
  }

  forward() {
    this.turnTo(this.steps - 1);
  }

  turnTo(steps) {
    this.steps = Math.max(Math.min(steps, this.history.length), 0);
    this.browsing = true;
  }

  closeNotice() {
    if (this.notice.practice) this.hand.shift();
    this.notice = null;
    this.shownAt = performance.now();
    this.deliver();
  }

  useCodebook(book) {
    Object.assign(this, { book, drafts: new WeakMap() });
    this.view.showGuide(book);
  }

  announceChanges() {
    if (this.book.changes.length) this.notice = { title: t("The codebook has changed"), lines: this.book.changes };
  }

  draw() {
    const { view, draft, question, steps } = this;
    const { parts } = view;
    const card = draft && this.card;
    const turned = card !== this.shown;
    view.showNotice(this.notice);
    showLine(parts.message, card ? "" : this.message);
    showLine(parts.alert, this.alert);
    parts.moves.hidden = Boolean(this.ended);
    const said = { unsure: t("You were unsure of this one."), skipped: t("You skipped this one.") }[standing(card)?.state];
    const earlier = t("You have gone back by {steps}. Answer again to change this item.", { steps });
    showLine(parts.earlier, steps ? `${said ?? ""} ${earlier}`.trim() : "");
    view.button("undo").disabled = !this.history.length && !draft?.steps.length;
    view.button("back").disabled = steps >= this.history.length;
    view.button("forward").disabled = !steps;
    view.showSaveState(...this.saveState);
    if (turned) {
      if (this.shown?.given.length) this.drafts.delete(this.shown); // A change that was not finished is dropped.
      Object.assign(this, { shown: card, shownAt: performance.now() });
      view.showCard(card);
    }
    if (!card) return;
    view.showCodings(card.codings?.rows);
    question.show(draft, card.codings?.chosen);
    question.passages.show(card.codings?.passages ?? draft.passages);
    view.fitToWindow();
    view.markHiddenOptions();
    if (turned) view.scrollToText();
  }
}
