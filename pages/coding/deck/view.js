// Draws the deck. Everything that users wrote is set as text, never as markup.

const LONG_TEXT = 400; // characters; such a text is set smaller, so that more of it is in view

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Live regions speak on every write, so unchanged text is left alone.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

class View {
  constructor(root) {
    this.root = root;
    this.parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
  }

  button(act) {
    return this.root.querySelector(`[data-act="${act}"]`);
  }

  showCodebook(book) {
    const { variables, instructions, examples, guide } = this.parts;
    variables.replaceChildren(...book.variables.map((variable) => this.variable(variable)));
    instructions.textContent = book.instructions;
    const illustrated = book.variables.flatMap((v) => v.categories).filter((c) => c.examples.length);
    examples.replaceChildren(
      ...illustrated.flatMap((c) => [element("dt", {}, c.name), ...c.examples.map((text) => element("dd", {}, text))]),
    );
    guide.hidden = !book.instructions && !illustrated.length;
  }

  variable({ id, question, multi, categories }) {
    const group = element("div", { className: "deck-variable", role: "group", ariaLabel: question });
    group.dataset.variable = id;
    group.append(element("p", { className: "deck-question", dir: "auto" }, question, multi ? " (all that apply)" : ""));
    for (const { id, key, name, definition, colour } of categories) {
      const words = element("span", { dir: "auto" }, element("b", {}, name), element("small", {}, definition));
      const button = element("button", { type: "button" }, key ? element("kbd", {}, key) : "", words);
      button.dataset.category = id;
      button.style.setProperty("--colour", colour);
      group.append(button);
    }
    if (multi) {
      const done = element("button", { type: "button" }, element("kbd", {}, "Enter"), "Done");
      done.dataset.act = "confirm";
      group.append(done);
    }
    return group;
  }

  showCard(card) {
    const { text, fields, context, neighbours, note } = this.parts;
    text.textContent = card?.text ?? "";
    text.dataset.item = card?.item ?? "";
    if (!card) return;
    text.toggleAttribute("data-long", card.text.length > LONG_TEXT);
    if (text.scrollTop) text.scrollTop = 0;
    fields.replaceChildren(
      ...card.fields.flatMap(([name, value]) => [element("dt", {}, name), element("dd", { dir: "auto" }, value)]),
    );
    context.hidden = !card.before.length && !card.after.length;
    const paragraphs = (texts) => texts.map((each) => element("p", {}, each));
    neighbours.replaceChildren(...paragraphs(card.before), element("b", {}, "▸ This item"), ...paragraphs(card.after));
    note.blur();
    note.value = card.note;
    note.hidden = !card.note;
  }

  showCodings(rows) {
    if (rows === this.codings) return;
    this.codings = rows;
    this.parts.codings.hidden = !rows;
    this.parts.codings.replaceChildren(
      ...(rows ?? []).map((row, index) =>
        element("tr", {}, ...row.map((cell) => element(index ? "td" : "th", { dir: "auto" }, cell))),
      ),
    );
  }

  showAnswer(asked, active, values) {
    for (const group of this.parts.variables.children) {
      const id = Number(group.dataset.variable);
      group.hidden = !asked.some((variable) => variable.id === id);
      group.toggleAttribute("data-active", id === active?.id);
      for (const button of group.querySelectorAll("[data-category]")) {
        button.ariaPressed = Boolean(values[id]?.includes(Number(button.dataset.category)));
      }
    }
  }

  showNotice(notice) {
    this.parts.notice.hidden = !notice;
    if (notice === this.notice) return;
    this.notice = notice;
    setText(this.parts["notice-title"], notice?.title ?? "");
    this.parts["notice-lines"].replaceChildren(...(notice?.lines ?? []).map((line) => element("li", {}, line)));
    if (notice) this.parts.notice.scrollIntoView({ block: "nearest" }); // Nothing else responds meanwhile.
  }

  showLine(part, text) {
    setText(this.parts[part], text ?? "");
    this.parts[part].hidden = !text;
  }

  showSaving(state, waiting) {
    const words = {
      saved: "Saved",
      saving: "Saving…",
      offline: waiting ? `Offline: ${waiting} kept in this browser, to be sent` : "Offline",
      denied: waiting ? `${waiting} ${waiting > 1 ? "answers were" : "answer was"} not saved` : "Signed out",
    };
    this.parts.status.dataset.state = state;
    setText(this.parts.status, words[state]);
  }

  showProgress({ progress, fraction }) {
    setText(this.parts.progress, progress);
    this.parts.bar.hidden = fraction === null;
    this.parts.bar.value = fraction ?? 0;
  }
}
