// Passages of the text on screen. JavaScript counts UTF-16 units; a passage counts code points, as
// Python and R do, so an emoji is one.

class Passages {
  constructor(node, box) {
    Object.assign(this, { node, box });
  }

  get text() {
    return this.node.textContent;
  }

  toPoints(units) {
    return [...this.text.slice(0, units)].length;
  }

  toUnits(points) {
    return [...this.text].slice(0, points).join("").length;
  }

  words(passage) {
    return [...this.text].slice(...passage).join("");
  }

  // What the mouse or a finger has selected, cut to the item's own text and without spaces around it.
  selected() {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0) : null;
    const { text, node } = this;
    if (!text || !range?.intersectsNode(node.firstChild)) return undefined;
    const from = range.startContainer === node.firstChild ? range.startOffset : 0;
    const to = range.endContainer === node.firstChild ? range.endOffset : text.length;
    return this.trimmed(from, text.slice(from, to));
  }

  trimmed(index, words) {
    const start = this.toPoints(index + words.length - words.trimStart().length);
    return words.trim() ? [start, start + [...words.trim()].length] : undefined;
  }

  // The next or the previous word or sentence. With `extend`, only the passage's end moves.
  step(passage, granularity, direction, extend) {
    const pieces = [...new Intl.Segmenter(undefined, { granularity }).segment(this.text)].filter(({ segment }) => segment.trim());
    const endOf = ({ index, segment }) => index + segment.trimEnd().length;
    const [start, end] = (passage ?? [0, 0]).map((points) => this.toUnits(points));
    const piece = direction > 0
      ? pieces.find((each) => endOf(each) > end)
      : pieces.findLast((each) => (extend ? endOf(each) < end && endOf(each) > start : each.index < start));
    if (!piece) return passage;
    const from = extend && passage ? start : piece.index;
    return this.trimmed(from, this.text.slice(from, endOf(piece)));
  }

  // A highlight leaves the text's nodes alone, so it does not disturb a selection that is under way.
  show(passages, follow) {
    const ranges = passages.map(([start, end]) => {
      const range = new Range();
      range.setStart(this.node.firstChild, this.toUnits(start));
      range.setEnd(this.node.firstChild, this.toUnits(end));
      return range;
    });
    if (ranges.length) CSS.highlights?.set("evidence", new Highlight(...ranges));
    else CSS.highlights?.delete("evidence");
    if (follow && ranges.length) reveal(this.box, ranges.at(-1));
  }
}
