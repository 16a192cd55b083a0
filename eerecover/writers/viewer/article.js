// One sentence on the page: its errors, and for each of its trees a line of words, tools and a picture.
function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (className) child.className = className;
  return child;
}

const range = (start, end) => Array.from({ length: end - start }, (_, step) => start + step);
const joined = (words) => words.join(words.every((word) => /^[ -~]*$/.test(word)) ? " " : "");

class PanelView {
  // `page` finds other sentences, says which elements the filters match, and opens an address.
  constructor(parent, entry, panel, page) {
    Object.assign(this, { entry, panel, page });
    const section = add(parent, "section");
    if (panel.caption) add(section, "figcaption", panel.caption).lang = "en";
    this.line = add(section, "p", "", "line");
    this.referent = add(section, "p", "", "referent");
    this.referent.hidden = true;
    this.tools = add(section, "div", "", "tools");
    this.tools.lang = "en";
    this.picture = new Picture(add(section, "figure"), panel);
    this.addLine();
    this.addTools();
  }

  addLine() {
    const { words, elements } = this.panel;
    this.wordLeaves = []; // each word's number among all the leaves
    let next = 0;
    for (let gap = 0; gap <= words.length; gap++) {
      for (; elements[next]?.gap === gap; next++) this.addElement(elements[next], gap + next);
      if (gap === words.length) break;
      this.wordLeaves.push(gap + next);
      add(this.line, "span", words[gap]).addEventListener("click", () => this.choose([this.wordLeaves[gap]]));
    }
    if (!words.length) add(this.line, "em", "(no words: a failed parse)");
  }

  addElement(element, leaf) {
    const { type, pronoun, means, wrapper, score, causes } = element;
    const [sentence, start, end] = Array.isArray(means) ? means : [];
    const isHere = sentence === this.entry.sentence;
    const source = isHere ? this.entry : this.page.sentenceBeside(this.entry, sentence);
    const words = isHere ? this.panel.words : source?.words;
    const meaning = Array.isArray(means) ? words && joined(words.slice(start, end)) : means;
    const text = [type, pronoun, meaning && meaning !== pronoun && `= ${meaning}`].filter(Boolean).join(" ");
    const button = add(this.line, "button", text, "element");
    button.title = [wrapper, score?.toFixed(2), ...causes].filter(Boolean).join(", ");
    button.classList.toggle("fault", causes.length > 0);
    button.classList.toggle("match", this.page.isSought(element));
    button.addEventListener("click", () => {
      this.choose([leaf, ...(isHere ? this.leavesOf(start, end) : [])]);
      if (words && !isHere) this.showReferent(source, start, end);
    });
  }

  leavesOf = (start, end) => range(start, end).map((word) => this.wordLeaves[word]);

  choose(leaves) {
    this.referent.hidden = true;
    [...this.line.children].forEach((token, leaf) => token.classList.toggle("chosen", leaves.includes(leaf)));
    this.picture.show(leaves);
  }

  dispute(start, end) {
    for (const leaf of this.leavesOf(start, end)) this.line.children[leaf].classList.add("disputed");
  }

  showReferent(source, start, end) {
    this.referent.replaceChildren(joined(source.words.slice(0, start)));
    add(this.referent, "mark", joined(source.words.slice(start, end)));
    this.referent.append(joined(source.words.slice(end)), " ");
    add(add(this.referent, "small"), "a", source.place).href = `#tree=${source.number}`;
    this.referent.hidden = false;
    this.referent.scrollIntoView({ block: "nearest" });
  }

  addTools() {
    const { picture, panel } = this;
    const tools = {
      "−": () => picture.zoom(0.8),
      "+": () => picture.zoom(1.25),
      Fit: () => picture.fit(),
      Reset: () => picture.reset(),
      "Copy brackets": () => this.copy(),
      "Save SVG": () => this.save(panel.svg, "svg", "image/svg+xml"),
      "Save LaTeX": () => this.save(panel.forest, "tex", "text/x-tex"),
    };
    for (const [name, action] of Object.entries(tools)) add(this.tools, "button", name).addEventListener("click", action);
    this.notice = add(this.tools, "span");
    this.notice.role = "status";
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.panel.brackets);
      this.notice.textContent = "Copied";
    } catch {
      this.notice.textContent = "The browser refused. Copy it from here:";
      (this.tools.querySelector("textarea") ?? add(this.tools, "textarea", this.panel.brackets)).select();
    }
  }

  save(text, extension, type) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text, "\n"], { type }));
    link.download = `${[`tree-${this.entry.number}`, this.panel.caption].filter(Boolean).join("-")}.${extension}`;
    link.click();
  }
}

function addArticle(parent, entry, page) {
  const article = add(parent, "article");
  article.tabIndex = 0;
  article.entry = entry;
  const link = add(add(article, "h2"), "a", entry.place);
  link.href = page.addressOf(entry);
  link.title = "The address of this tree, with these filters";
  const marked = entry.errors.filter((error) => page.marks(error, entry));
  const list = marked.length ? add(article, "ul") : null;
  const rest = marked.length < entry.errors.length ? add(article, "details") : null;
  if (rest) add(rest, "summary", `Other errors: ${entry.errors.length - marked.length}`);
  const restList = rest && add(rest, "ul");
  const panels = add(article, "div", "", "panels");
  article.views = entry.panels.map((panel) => new PanelView(panels, entry, panel, page));
  for (const error of entry.errors) {
    const item = add(marked.includes(error) ? list : restList, "li", `${error.cause}: ${error.text}`);
    item.addEventListener("click", () => {
      article.views.forEach((view, side) => view.choose(view.leavesOf(...error.spans[side])));
    });
    if (marked.includes(error)) article.views.forEach((view, side) => view.dispute(...error.spans[side]));
  }
  return article;
}
