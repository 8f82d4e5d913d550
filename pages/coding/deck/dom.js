// Building elements, and the coders' language. All that users wrote is set as text, never as markup.

let language = { code: "en", sentences: {} };

const written = (value) =>
  typeof value === "number" ? value.toLocaleString(language.code, { maximumFractionDigits: 20, useGrouping: false }) : value;

// A sentence in the coders' language, with its {names} filled in.
function t(sentence, values = {}) {
  const translated = Object.hasOwn(language.sentences, sentence) ? language.sentences[sentence] : sentence;
  return translated.replace(/\{(\w+)\}/g, (whole, name) => written(values[name]) ?? whole);
}

// Translates the deck's own HTML. It must run before any user's text is put there.
function setLanguage(root, chosen) {
  language = chosen;
  if (root.lang) return;
  root.lang = chosen.code;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) walker.currentNode.data = walker.currentNode.data.replace(/\S.*\S/, (words) => t(words));
  for (const name of ["aria-label", "placeholder"]) {
    for (const node of [root, ...root.querySelectorAll("*")]) {
      if (node.hasAttribute(name)) node.setAttribute(name, t(node.getAttribute(name)));
    }
  }
}

function element(tag, { dataset, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.dataset, dataset);
  node.append(...children);
  return node;
}

// Live regions speak on every write, so unchanged text is left alone.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showLine(node, text) {
  setText(node, text ?? "");
  node.hidden = !text;
}

// Scrolls this box alone, and never the page, until the element or range is in view.
function reveal(box, target) {
  const [outer, inner] = [box.getBoundingClientRect(), target.getBoundingClientRect()];
  const shift = (before, after) => (before < 0 ? before : Math.min(Math.max(after, 0), before));
  box.scrollTop += shift(inner.top - outer.top, inner.bottom - outer.bottom);
  box.scrollLeft += shift(inner.left - outer.left, inner.right - outer.right);
}
