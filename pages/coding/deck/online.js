// The deck in the app: it leases a few cards from the server, and posts its outbox there.

const HISTORY = 50;
const HAND = { fewest: 4, first: 8, most: 40, seconds: 3 };
const WAIT = { heartbeat: 20000, empty: 2000, retry: 1000, reply: 15000, away: 600000, typing: 1500, idle: 3000, swap: 1000, remount: 1000 };
const ANSWERS_A_REQUEST = 40;
const CLOSE_DIALOG = '[data-testid="stDialog"] button[aria-label="Close"]';

class OnlineDeck extends Deck {
  constructor(root, data, page) {
    super(root, data);
    Object.assign(this, { page, tab: randomId(), pace: HAND.seconds / HAND.first, activeAt: Date.now(), news: t("Loading…") });
    const kept = attempt(() => JSON.parse(sessionStorage.getItem(`${data.store}:tab`)));
    attempt(() => sessionStorage.removeItem(`${data.store}:tab`));
    this.previous = kept?.tab ?? null;
    // A list starts afresh on each visit. But if Streamlit mounts the deck anew, its cards may be ones just answered.
    if (kept?.key === data.key && (!data.worklist || Date.now() - kept.at < WAIT.remount)) this.history = kept.history;
    this.listen(window, "pagehide", () => this.leave());
    this.listen(window, "pageshow", (event) => event.persisted && location.reload());
    this.listen(window, "online", () => this.sync());
    this.listen(window, "focus", () => this.stir());
    this.listen(document, "pointermove", () => this.stir());
    // Offline, Streamlit covers the page with a dialog. The deck goes on, and says so itself.
    const watcher = new MutationObserver(() => document.querySelector(CLOSE_DIALOG)?.click());
    watcher.observe(document.body, { childList: true, subtree: true });
    this.listening.signal.onabort = () => watcher.disconnect();
    document.activeElement?.blur(); // The menu entry or the list that led here would take the keys.
    this.sync();
  }

  get message() {
    return this.offline ? t("More items come when the connection is back.") : this.news;
  }

  get saveState() {
    const count = this.offline || this.denied ? this.outbox.waiting().length : this.outbox.own.size;
    if (this.denied) return ["denied", count ? t("Answers not saved: {count}", { count }) : t("Signed out")];
    if (this.offline) return ["offline", count ? t("Offline: {count} kept in this browser, to be sent", { count }) : t("Offline")];
    return count ? ["saving", t("Saving…")] : ["saved", t("Saved")];
  }

  get paused() {
    return super.paused || performance.now() < this.deafUntil;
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

  act(...action) {
    this.stir();
    this.actedAt = Date.now();
    super.act(...action);
  }

  // The faster the coder is, the more cards the deck holds.
  answer(state) {
    this.pace = 0.5 * this.pace + 0.5 * Math.min((performance.now() - this.shownAt) / 1000, HAND.seconds / HAND.fewest);
    super.answer(state);
    if (!this.data.worklist) this.history = this.history.slice(-HISTORY);
  }

  deliver({ typing } = {}) {
    if (!typing) return this.sync();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), WAIT.typing);
  }

  draw() {
    if (this.nextBook && !this.notice) this.takeCodebook();
    super.draw();
  }

  // Keys may mean something else now, so the coder confirms the changes before answering again.
  takeCodebook() {
    this.useCodebook(this.nextBook);
    this.nextBook = null;
    attempt(() => localStorage.setItem(`${this.data.store}:codebook`, this.book.version));
    this.announceChanges();
  }

  post(answers, want, options) {
    const version = (this.nextBook ?? this.book)?.version ?? 0;
    const seen = this.book?.version ?? Number(attempt(() => localStorage.getItem(`${this.data.store}:codebook`)));
    const { tab, previous, data } = this;
    const body = toJson({ coder: data.coder, tab, previous, answers, want, version, seen, have: this.hand.map((c) => c.id) });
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
      else if (!this.offline) this.end({ alert: t(reply.error), denied: true, news: "" });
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
    if (refusal || this.denied) this.alert = refusal && `${t("One answer was not saved.")} ${t(refusal)}`;
    Object.assign(this, { previous: null, denied: false, ended: false, news: t(reply.message) });
    this.nextBook = reply.codebook ?? this.nextBook;
    const [title, ...lines] = reply.feedback[this.notice?.awaited] ?? [];
    if (title) this.notice = { title: t(title), lines, practice: true };
    const unsent = this.outbox.waiting().length;
    if (this.data.worklist) {
      // The page makes the list and counts its items, so it has to hear of each decision.
      if (answers.length && !unsent) this.page.saved(this.history.map(({ item }) => item));
      return this.takeWorklist(this.data.worklist);
    }
    if (reply.state === "closed") this.end();
    const before = this.card;
    this.deal(reply.cards, reply.held, (reply.state === "open" && this.working) || this.notice?.practice);
    // A key that was meant for a withdrawn text must not land on the one that takes its place.
    if (before && this.card && before !== this.card) this.deafUntil = performance.now() + WAIT.swap;
    this.view.showProgress(reply.progress, reply.fraction);
    if (reply.state === "moved" && !this.notice && !unsent) this.page.moved();
  }

  // The card on screen can stay although its lease has gone: its answer is still welcome.
  deal(cards, held, keepFirst) {
    this.hand = this.hand.filter((card, index) => held.includes(card.id) || card.undone || (keepFirst && !index));
    const unsent = this.outbox.waiting().map(({ round, item }) => `${round}:${item}`);
    const known = [...unsent, ...this.hand.map((card) => card.id)];
    this.hand.push(...cards.filter(({ id }) => !known.includes(id)).map((card) => this.newCard(card)));
  }

  takeWorklist(worklist) {
    this.data = { ...this.data, worklist };
    if (this.ended) return;
    const cards = worklist.cards.filter(({ id }) => !this.history.some((card) => card.id === id));
    this.deal(cards, cards.map(({ id }) => id), true);
    for (const card of [...this.history, ...this.hand]) card.codings = worklist.codings[card.item] ?? card.codings;
    this.news = worklist.more ? "Loading…" : "Nothing is left in this list.";
    this.view.showCount(this.history.length, this.history.length + this.hand.length + worklist.more);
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
    attempt(() => sessionStorage.setItem(`${data.store}:tab`, JSON.stringify({ tab, history, key: data.key, at: Date.now() })));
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
  if (!root.deck || root.deck.left) root.deck = new OnlineDeck(root, data, page);
  else if (data.worklist) {
    root.deck.takeWorklist(data.worklist);
    root.deck.draw();
  }
  return () => {
    root.deck.leave();
    root.deck.listening.abort();
  };
}
