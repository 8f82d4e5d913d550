// The deck in a packet: one file that holds its cards and needs no network. Nothing empties its outbox,
// so every file that the coder saves has all their answers so far, and the study skips those that it has.

class PacketDeck extends Deck {
  constructor(root, data) {
    super(root, data);
    this.tab = "packet";
    this.useCodebook(data.codebook);
    this.replay();
    if (!this.history.length) this.announceChanges();
    this.view.parts.save.hidden = false;
    this.listen(this.view.parts.save, "click", (event) => this.saveFile(event));
    this.listen(window, "storage", ({ key }) => key?.startsWith(this.outbox.prefix) && (this.replay(), this.draw()));
    this.listen(window, "beforeunload", (event) => this.outbox.failing && this.unsaved && event.preventDefault());
    this.outbox.probe();
    this.draw();
  }

  // Lays the cards out as the outbox says: after a reload, or when another tab has answered.
  replay() {
    const cards = new Map(this.data.cards.map((card) => [card.id, this.newCard(card)]));
    const answered = new Set();
    for (const { round, item, note, key, ...answer } of this.outbox.waiting()) {
      const card = cards.get(`${round}:${item}`);
      if (!card) continue;
      card.given = answer.state === "undone" ? [] : [{ ...answer, progress: [], at: parseInt(key) }];
      card.note = note;
      answered[card.given.length ? "add" : "delete"](card);
      this.outbox.clock = Math.max(this.outbox.clock, parseInt(key));
    }
    this.history = [...answered];
    this.hand = [...cards.values()].filter((card) => !answered.has(card));
    for (const card of this.hand) Object.assign(card, this.outbox.unfinished(card.id));
    this.steps = 0;
  }

  deliver() {}

  get unsaved() {
    return this.outbox.clock > Math.max(this.savedAt ?? 0, attempt(() => localStorage.getItem(`${this.data.store}:saved`)));
  }

  get saveState() {
    if (this.unsaved) return ["saving", this.outbox.failing ? t("Not yet in a file") : t("Kept in this browser, not yet in a file")];
    return ["saved", this.savedAt || this.history.length ? t("All answers are in the saved file") : ""];
  }

  get message() {
    return this.unsaved
      ? t("You have finished. Now save your answers, and send that file back to the study's lead.")
      : t("Your answers are in the file {name}, among your downloads. Send that file back to the study's lead.", { name: this.data.file });
  }

  draw() {
    this.alert = this.outbox.failing && t("This browser cannot keep your answers. Save them to a file before you close this page.");
    this.view.showCount(this.history.length, this.data.cards.length);
    super.draw();
  }

  saveFile(event) {
    const content = toJson({ ...this.data.address, answers: this.outbox.waiting() });
    const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
    element("a", { href, download: this.data.file }).click();
    event.currentTarget.blur();
    this.savedAt = this.outbox.clock;
    attempt(() => localStorage.setItem(`${this.data.store}:saved`, this.savedAt));
    this.draw();
  }
}

new PacketDeck(document.querySelector(".deck"), JSON.parse(document.querySelector("#packet").textContent));
