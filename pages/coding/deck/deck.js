// The deck holds a few leased items and advances without waiting for the server. An answer is tied
// to the card on screen at the moment of the key press, and goes to the outbox before anything else.
//
// A card keeps its own note and `given`, the answers that it got in this deck, oldest first. A card
// from an adjudication list may also have `decided`, the lead's answer from before.

const KEYS = { Backspace: "undo", ArrowLeft: "back", ArrowRight: "forward", Enter: "confirm", "?": "unsure", "-": "skip", "+": "note" };
const HISTORY = 50;
const HAND = { fewest: 4, first: 8, most: 40, seconds: 3 };
const WAIT = { heartbeat: 20000, empty: 2000, retry: 1000, reply: 15000, away: 600000, typing: 1500, idle: 3000, swap: 1000 };
const DOUBLE_TAP = { milliseconds: 500, pixels: 30 };
const ANSWERS_A_REQUEST = 40;
const CLOSE_DIALOG = '[data-testid="stDialog"] button[aria-label="Close"]';

const standing = (card) => card?.given.at(-1) ?? card?.decided;

class Deck {
  constructor(root, data, page) {
    Object.assign(this, { data, page, view: new View(root), outbox: new Outbox(data.store), tab: randomId() });
    const kept = attempt(() => JSON.parse(sessionStorage.getItem(`${data.store}:tab`)));
    attempt(() => sessionStorage.removeItem(`${data.store}:tab`));
    this.previous = kept?.tab ?? null;
    this.history = kept?.key === data.key && !data.worklist ? kept.history : []; // answered cards, oldest first
    this.answered = new Set(); // the items that were answered since this deck was opened
    this.drafts = new WeakMap(); // by card
    this.hand = []; // unanswered cards; the first is on screen unless the coder has gone back
    this.steps = 0; // how far back they have gone
    this.pace = HAND.seconds / HAND.first;
    this.activeAt = Date.now();
    this.message = "Loading…";
    this.listening = new AbortController();
    const listen = (target, type, handler) =>
      target.addEventListener(type, handler, { signal: this.listening.signal, capture: true });
    listen(document, "keydown", (event) => this.onKey(event));
    listen(root, "click", (event) => this.onClick(event));
    listen(this.view.parts.note, "input", (event) => this.onNote(event.target.value));
    // A clicked button must not keep the focus, or Enter would press it again.
    listen(root, "mousedown", (event) => event.target.closest("button") && event.preventDefault());
    listen(window, "pagehide", () => this.leave());
    listen(window, "pageshow", (event) => event.persisted && location.reload());
    listen(window, "online", () => this.sync());
    listen(window, "focus", () => this.stir());
    listen(document, "pointermove", () => this.stir());
    // Offline, Streamlit covers the page with a dialog. The deck goes on, and says so itself.
    const watcher = new MutationObserver(() => document.querySelector(CLOSE_DIALOG)?.click());
    watcher.observe(document.body, { childList: true, subtree: true });
    this.listening.signal.onabort = () => watcher.disconnect();
    document.activeElement?.closest("a")?.blur(); // the menu entry that led here
    this.view.showLine("name", data.name);
    this.sync();
  }

  get card() {
    return this.steps ? this.history.at(-this.steps) : this.hand[0];
  }

  get draft() {
    const { card, book, drafts } = this;
    if (!card || !book?.variables.length) return undefined;
    if (!drafts.has(card)) drafts.set(card, new Draft(book, standing(card)));
    return drafts.get(card);
  }

  // Whether the coder is at work on the first card of the hand.
  get working() {
    const [card] = this.hand;
    return Boolean(card?.note || this.drafts.get(card)?.steps.length || Date.now() - this.actedAt < WAIT.idle);
  }

  // Someone who has walked away stops renewing their leases; any sign of life takes them up again.
  stir() {
    const away = Date.now() - this.activeAt > WAIT.away;
    this.activeAt = Date.now();
    if (away) this.sync();
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { target, key } = event;
    if (target === this.view.parts.note && (key === "Enter" || key === "Escape")) return target.blur();
    if (target.closest?.("input, textarea, select")) return;
    if (key === "Enter" && target.closest?.("button, a, summary")) return;
    const active = this.draft?.active;
    const category = active?.categories.find((each) => each.key === key.toLowerCase());
    if (!category && !KEYS[key]) return;
    event.preventDefault();
    if (event.repeat) return;
    if (target.closest?.("button, a, summary")) target.blur(); // or it would take the next Enter
    if (category) this.act("choose", active, category.id);
    else this.act(KEYS[key]);
  }

  onClick(event) {
    const button = event.target.closest("button");
    if (!button || this.isSecondTap(event, button)) return;
    const variable = this.draft?.asked.find((each) => each.id === Number(button.parentElement.dataset.variable));
    if (button.dataset.category) this.act("choose", variable, Number(button.dataset.category));
    else this.act(button.dataset.act);
  }

  // The second half of a double tap would answer a text that nobody has read. Paging is harmless.
  isSecondTap({ detail, timeStamp, clientX, clientY }, button) {
    if (!detail || ["back", "forward"].includes(button.dataset.act)) return false;
    const { time, x, y } = this.tap ?? {};
    if (timeStamp - time < DOUBLE_TAP.milliseconds && Math.hypot(clientX - x, clientY - y) < DOUBLE_TAP.pixels) return true;
    this.tap = { time: timeStamp, x: clientX, y: clientY };
    return false;
  }

  // Each keystroke is kept at once. Only the newest wording is sent, after a pause.
  onNote(note) {
    const { card } = this;
    if (!card) return;
    card.note = note;
    if (!standing(card)) return this.outbox.keepNote(card.id, note);
    if (this.typed?.card === card) this.outbox.remove([this.typed.entry]);
    this.typed = { card, entry: this.enqueue(card) };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), WAIT.typing);
    this.draw();
  }

  act(name, ...details) {
    this.stir();
    if (performance.now() < this.deafUntil) return;
    this.actedAt = Date.now();
    if (this.notice) {
      if (name === "confirm" && !this.notice.awaited) this.closeNotice();
    } else if (this.draft || (this.book && (name === "undo" || name === "back"))) this[name](...details);
    this.draw();
  }

  choose(variable, category) {
    this.draft.choose(variable, category);
    if (!this.draft.active) this.answer("coded");
  }

  confirm() {
    this.draft.confirm();
    if (!this.draft.active) this.answer("coded");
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
    const { card } = this;
    const spent = (performance.now() - this.shownAt) / 1000;
    this.pace = 0.5 * this.pace + 0.5 * Math.min(spent, HAND.seconds / HAND.fewest);
    const values = state === "coded" ? this.draft.answer : {};
    const seconds = spent + (standing(card)?.seconds ?? 0);
    card.given.push({ state, values, version: this.book.version, seconds, at: this.outbox.tick() });
    this.answered.add(card.item);
    this.browsing = false;
    if (this.steps) this.steps -= 1;
    else if (card.practice) this.notice = { title: "Checking…", lines: [], awaited: card.id, practice: true };
    else this.history = [...this.history.slice(1 - HISTORY), this.hand.shift()];
    if (!card.practice) this.drafts.delete(card);
    this.enqueue(card);
    this.sync();
  }

  // Puts what now stands on the card, with its note, in the outbox.
  enqueue(card) {
    const { state, values, version, seconds } = standing(card) ?? { state: "undone", version: this.book.version };
    const { round, item, note } = card;
    const entry = this.outbox.add({ state, values, version, seconds, note, round, item, tab: this.tab });
    this.outbox.keepNote(card.id, standing(card) ? "" : note);
    return entry;
  }

  // Takes back the last step on this card. Without one, it takes back the answer that the coder has
  // paged to, or else their newest; whatever that answer had replaced stands again.
  undo() {
    if (this.draft?.undo() || !this.history.length) return;
    const newer = (one, other) => (standing(one).at > standing(other).at ? one : other);
    const card = this.browsing && this.steps ? this.card : this.history.reduce(newer);
    const place = this.history.indexOf(card);
    card.given.pop();
    this.drafts.delete(card);
    this.browsing = false;
    this.steps = card.given.length ? this.history.length - place : 0;
    if (!card.given.length) {
      this.history.splice(place, 1);
      this.hand.unshift(Object.assign(card, { undone: true }));
      this.answered.delete(card.item);
    }
    this.enqueue(card);
    this.sync();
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
    this.sync();
  }

  draw() {
    if (this.nextBook && !this.notice) this.takeCodebook();
    const { view, draft } = this;
    const card = draft && this.card;
    if (card !== this.shown || !card) {
      if (this.shown?.given.length) this.drafts.delete(this.shown); // A change that was not finished is dropped.
      Object.assign(this, { shown: card, shownAt: performance.now() });
      view.showCard(card);
    }
    view.parts.table.hidden = !card;
    view.parts.moves.hidden = this.ended;
    if (card) view.showCodings(card.codings);
    if (draft) view.showAnswer(draft.asked, draft.active, draft.values);
    view.showNotice(this.notice);
    view.showLine("message", card ? "" : this.offline ? "More items come when the connection is back." : this.message);
    view.showLine("alert", this.alert);
    const said = { unsure: "You were unsure of this one.", skipped: "You skipped this one." }[standing(card)?.state];
    view.showLine("earlier", this.steps ? `${this.steps} back. ${said ?? ""} Answer again to change it.` : "");
    view.button("undo").disabled = !this.history.length && !draft?.steps.length;
    view.button("back").disabled = this.steps >= this.history.length;
    view.button("forward").disabled = !this.steps;
    const waiting = this.offline || this.denied ? this.outbox.waiting().length : this.outbox.own.size;
    view.showSaving(this.denied ? "denied" : this.offline ? "offline" : waiting ? "saving" : "saved", waiting);
  }

  // Keys may mean something else now, so the coder confirms the changes before answering again.
  takeCodebook() {
    Object.assign(this, { book: this.nextBook, nextBook: null, drafts: new WeakMap() });
    this.view.showCodebook(this.book);
    attempt(() => localStorage.setItem(`${this.data.store}:codebook`, this.book.version));
    if (this.book.changes.length) this.notice = { title: "The codebook has changed", lines: this.book.changes };
  }

  post(answers, want, options) {
    const version = (this.nextBook ?? this.book)?.version ?? 0;
    const seen = this.book?.version ?? Number(attempt(() => localStorage.getItem(`${this.data.store}:codebook`)));
    const { tab, previous, data } = this;
    const request = { coder: data.coder, tab, previous, answers, want, version, seen, have: this.hand.map((c) => c.id) };
    const body = JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed?.() ?? value : value));
    return fetch(data.url, { method: "POST", headers: { "Content-Type": "application/json" }, body, ...options });
  }

  // One request at a time, so that answers arrive in the order they were given.
  async sync() {
    if (this.left) return;
    this.again = this.busy;
    if (this.busy) return;
    this.busy = true;
    clearTimeout(this.timer);
    const waiting = this.outbox.waiting();
    const answers = waiting.slice(0, ANSWERS_A_REQUEST);
    try {
      const want = Math.min(Math.max(Math.round(HAND.seconds / this.pace), HAND.fewest), HAND.most);
      const response = await this.post(answers, want, { signal: AbortSignal.timeout(WAIT.reply) });
      const reply = await response.json();
      this.offline = !response.ok && response.status !== 403;
      if (response.ok) this.receive(reply, answers);
      else if (!this.offline) this.end({ alert: reply.error, denied: true, message: "" });
    } catch {
      this.offline = true;
    }
    this.busy = false;
    if (this.left) return;
    this.draw();
    if (!this.offline && !this.denied && (this.again || waiting.length > answers.length)) return this.sync();
    const wait = this.denied ? WAIT.heartbeat : this.offline ? WAIT.retry : this.hand.length ? WAIT.heartbeat : WAIT.empty;
    if (this.offline || Date.now() - this.activeAt < WAIT.away) this.timer = setTimeout(() => this.sync(), wait);
  }

  receive(reply, answers) {
    this.outbox.remove(answers);
    const refusal = Object.values(reply.refused)[0];
    if (refusal || this.denied) this.alert = refusal && `One answer was not saved. ${refusal}`;
    Object.assign(this, { previous: null, denied: false, ended: false, message: reply.message });
    this.nextBook = reply.codebook ?? this.nextBook;
    const feedback = reply.feedback[this.notice?.awaited];
    if (feedback) this.notice = { title: feedback[0], lines: feedback.slice(1), practice: true };
    const unsent = this.outbox.waiting().length;
    if (this.data.worklist) {
      // The page makes the list and counts its items, so it has to hear of each decision.
      if (answers.length && !unsent) this.page.saved([...this.answered]);
      return this.takeWorklist(this.data.worklist);
    }
    if (reply.state === "closed") this.end();
    const before = this.card;
    this.deal(reply.cards, reply.held, (reply.state === "open" && this.working) || this.notice?.practice);
    // A key that was meant for a withdrawn text must not land on the one that takes its place.
    if (before && this.card && before !== this.card) this.deafUntil = performance.now() + WAIT.swap;
    this.view.showProgress(reply);
    if (reply.state === "moved" && !this.notice && !unsent) this.page.moved();
  }

  // The card on screen can stay although its lease has gone: its answer is still welcome.
  deal(cards, held, keepFirst) {
    this.hand = this.hand.filter((card, index) => held.includes(card.id) || card.undone || (keepFirst && !index));
    const unsent = this.outbox.waiting().map(({ round, item }) => `${round}:${item}`);
    const known = [...unsent, ...this.hand.map((card) => card.id)];
    for (const card of cards.filter(({ id }) => !known.includes(id))) {
      this.hand.push({ ...card, given: [], note: this.outbox.keptNote(card.id) ?? card.decided?.note ?? "" });
    }
  }

  takeWorklist(worklist) {
    this.data = { ...this.data, worklist };
    if (this.ended) return;
    const cards = worklist.cards.filter(({ item }) => !this.answered.has(item));
    this.deal(cards, cards.map(({ id }) => id), true);
    for (const card of [...this.history, ...this.hand]) card.codings = worklist.tables[card.item] ?? card.codings;
    const [done, left] = [this.answered.size, this.hand.length + worklist.more];
    this.message = worklist.more ? "Loading…" : "Nothing is left in this list.";
    const progress = `${done.toLocaleString("en")} of ${(done + left).toLocaleString("en")} done`;
    this.view.showProgress({ progress, fraction: done + left ? done / (done + left) : null });
  }

  // Nothing can be answered, changed or taken back any more.
  end(reasons) {
    Object.assign(this, { ended: true, hand: [], history: [], steps: 0, notice: null }, reasons);
  }

  // Gives the leases back. The answers stay in the outbox too, in case this request is lost.
  leave() {
    if (this.left) return;
    this.left = true;
    clearTimeout(this.timer);
    const { tab, history, data } = this;
    attempt(() => sessionStorage.setItem(`${data.store}:tab`, JSON.stringify({ tab, history, key: data.key })));
    this.post(this.outbox.waiting().slice(0, ANSWERS_A_REQUEST), 0, { keepalive: true }).catch(() => {});
  }
}

// Streamlit calls this again whenever the page runs; one deck stays.
export default function mount({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".deck");
  const page = {
    moved: () => setTriggerValue("moved", true),
    saved: (answered) => setStateValue("saved", { answered, at: Date.now() }),
  };
  if (!root.deck || root.deck.left) root.deck = new Deck(root, data, page);
  else if (data.worklist) {
    root.deck.takeWorklist(data.worklist);
    root.deck.draw();
  }
  return () => {
    root.deck.leave();
    root.deck.listening.abort();
  };
}
