// One tree's SVG, with zoom and folding. A fold hides what stands under a phrase and narrows that stretch.
const FOLDED_WIDTH = 96;
const SMALLEST_FIT = 0.8; // of the drawn size: smaller text is hard to read, so Fit folds phrases first
const ZOOM_LIMITS = [0.2, 3];

class Picture {
  constructor(figure, panel) {
    this.figure = figure;
    this.panel = panel;
    this.phrases = panel.phrases.map(([x, y, left, right, start, end]) => ({ x, y, left, right, start, end }));
    this.folded = new Set();
    this.scale = 1;
    this.chosen = []; // the numbers of the leaves to light up
    this.draw();
  }

  // The folds that lie in no other, from left to right. Phrases come after their children.
  outerFolds() {
    const folds = [];
    for (const phrase of this.phrases.filter((phrase) => this.folded.has(phrase))) {
      while (folds.length && folds.at(-1).left >= phrase.left) folds.pop();
      folds.push(phrase);
    }
    return folds;
  }

  static saving = (fold) => Math.max(fold.right - fold.left - FOLDED_WIDTH, 0);

  // Where an x of the whole tree stands once these phrases are folded.
  static narrowed(x, folds) {
    const share = (fold) => Math.min(Math.max((x - fold.left) / (fold.right - fold.left), 0), 1);
    return folds.reduce((moved, fold) => moved - share(fold) * Picture.saving(fold), x);
  }

  width = () => Picture.narrowed(this.panel.width, this.outerFolds());

  draw() {
    this.figure.innerHTML = this.panel.svg; // its text was escaped when it was drawn
    const svg = this.figure.firstElementChild;
    this.leaves = [...svg.querySelectorAll(".word")];
    this.leafPlaces = this.leaves.map((leaf) => +leaf.getAttribute("x"));
    for (const number of this.chosen) this.leaves[number].classList.add("chosen");
    svg.querySelectorAll(".phrase").forEach((label, number) => {
      label.addEventListener("click", () => this.toggle(this.phrases[number]));
    });
    const folds = this.outerFolds();
    if (folds.length) this.fold(svg, folds);
    svg.setAttribute("viewBox", `0 0 ${this.width()} ${this.panel.height}`);
    svg.setAttribute("width", this.width() * this.scale);
    svg.setAttribute("height", this.panel.height * this.scale);
  }

  fold(svg, folds) {
    const move = (x) => Picture.narrowed(+x, folds);
    const foldOver = (x, y) => folds.find((fold) => fold.left <= x && x <= fold.right && y > fold.y);
    const movePath = (path) => path.replace(/([MLH])(\d+)/g, (_, command, x) => command + move(x));
    const wordsY = +this.leaves[0].getAttribute("y");
    for (const shape of svg.querySelectorAll("text, g rect")) {
      const [x, y, width] = ["x", "y", "width"].map((name) => +shape.getAttribute(name));
      if (foldOver(x + width / 2, y)) shape.remove();
      shape.setAttribute("x", move(x));
      if (width) shape.setAttribute("width", move(x + width) - move(x));
    }
    const edges = svg.querySelector(".edge");
    const shown = edges.getAttribute("d").split(/(?=M)/).filter((edge) => !foldOver(...edge.match(/\d+/g).map(Number)));
    edges.setAttribute("d", movePath(shown.join("")));
    for (const arc of svg.querySelectorAll(".arc")) {
      const [from, to] = arc.getAttribute("d").match(/(?<=[MH])\d+/g).map((x) => foldOver(+x, Infinity));
      if (from && from === to) arc.remove();
      arc.setAttribute("d", movePath(arc.getAttribute("d")));
    }
    for (const fold of folds) this.addTriangle(svg, fold, move, wordsY);
  }

  addTriangle(svg, fold, move, wordsY) {
    const shape = (tag, attributes) => {
      const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      element.addEventListener("click", () => this.toggle(fold));
      return element;
    };
    const [left, right] = [move(fold.left) + 6, move(fold.right) - 6];
    const outline = `M${move(fold.x)} ${fold.y + 4}L${left} ${wordsY - 16}H${right}Z`;
    shape("path", { class: "phrase fold", d: outline, fill: "#eee", stroke: "#999" });
    const text = [...this.panel.words.slice(fold.start, fold.end).join("")];
    const label = shape("text", { class: "phrase", x: (left + right) / 2, y: wordsY, "font-size": 13 });
    label.textContent = text.length > 6 ? `${text.slice(0, 3).join("")}…${text.slice(-2).join("")}` : text.join("");
    if (this.elementsIn(fold)) {
      const count = shape("text", { class: "phrase", x: (left + right) / 2, y: wordsY + 16, fill: "#0b4ea2" });
      count.textContent = `${this.elementsIn(fold)} empty`;
    }
  }

  holds = (phrase, leaf) => phrase.left <= this.leafPlaces[leaf] && this.leafPlaces[leaf] <= phrase.right;

  elementsIn = (phrase) => this.panel.elements.filter(({ gap }, number) => this.holds(phrase, gap + number)).length;

  toggle(phrase) {
    if (!this.folded.delete(phrase)) this.folded.add(phrase);
    this.draw();
  }

  zoom(factor) {
    const middle = (this.figure.scrollLeft + this.figure.clientWidth / 2) / this.scale;
    this.scale = Math.min(Math.max(this.scale * factor, ZOOM_LIMITS[0]), ZOOM_LIMITS[1]);
    this.draw();
    this.figure.scrollLeft = middle * this.scale - this.figure.clientWidth / 2;
  }

  reset() {
    this.folded.clear();
    this.scale = 1;
    this.draw();
  }

  // Folds the phrases with no empty element, widest first, and then the others, narrowest first.
  fit() {
    this.folded.clear();
    const room = this.figure.clientWidth;
    const foldable = this.phrases.filter((phrase) => Picture.saving(phrase) && phrase.end - phrase.start < this.panel.words.length);
    const narrowestFirst = foldable.sort((one, other) => Picture.saving(one) - Picture.saving(other));
    const plain = narrowestFirst.filter((phrase) => !this.elementsIn(phrase)).reverse();
    for (const phrase of [...plain, ...narrowestFirst]) {
      if (this.width() * SMALLEST_FIT <= room) break;
      this.folded.add(phrase);
    }
    this.scale = Math.min(Math.max(room / this.width(), SMALLEST_FIT), 1);
    this.draw();
  }

  // Lights up some leaves, opens the folds over the first, and scrolls to it.
  show(leaves) {
    this.chosen = leaves;
    for (const phrase of this.folded) if (this.holds(phrase, leaves[0])) this.folded.delete(phrase);
    this.draw();
    this.leaves[leaves[0]]?.scrollIntoView({ block: "nearest", inline: "center" });
  }
}
