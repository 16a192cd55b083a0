"use strict";
addEventListener("DOMContentLoaded", () => {
  const PER_PAGE = 20;
  const byId = (id) => document.getElementById(id);
  const [search, type, errors, fit, pageNumber, trees] = ["search", "type", "errors", "fit", "page", "trees"].map(byId);
  const entries = byId("entries").textContent.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  byId("entries").remove();
  // Without spaces, so that a search need not know how the words were divided.
  for (const entry of entries) entry.text = entry.words.join("").toLowerCase();
  for (const name of [...new Set(entries.flatMap((entry) => entry.types))].sort()) type.add(new Option(name));
  byId("errors-label").hidden = !entries.some((entry) => entry.errors.length);
  let matches = entries;
  let page = 0;

  function add(parent, tag, text = "") {
    const child = parent.appendChild(document.createElement(tag));
    child.textContent = text;
    return child;
  }

  function draw(entry) {
    const article = add(trees, "article");
    article.tabIndex = 0;
    const heading = add(article, "h2");
    add(heading, "small", entry.place);
    heading.append(entry.words.join(" ") || "(no words: a failed parse)");
    if (entry.errors.length) {
      const list = add(article, "ul");
      for (const error of entry.errors) add(list, "li", error);
    }
    const pictures = add(article, "div");
    pictures.className = "pictures";
    for (const [caption, picture] of Object.entries(entry.pictures)) {
      const figure = add(pictures, "figure");
      if (caption) add(figure, "figcaption", caption);
      figure.insertAdjacentHTML("beforeend", picture); // its text was escaped when it was drawn
    }
  }

  function show(wanted) {
    const pages = Math.max(Math.ceil(matches.length / PER_PAGE), 1);
    page = Math.min(Math.max(Math.floor(wanted) || 0, 0), pages - 1);
    trees.replaceChildren();
    matches.slice(page * PER_PAGE, (page + 1) * PER_PAGE).forEach(draw);
    pageNumber.value = page + 1;
    pageNumber.max = pages;
    byId("status").textContent = `${matches.length} of ${entries.length} trees, page ${page + 1} of ${pages}`;
    scrollTo(0, 0);
    return page === wanted;
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    matches = entries.filter(
      (entry) =>
        words.every((word) => entry.text.includes(word)) &&
        (!type.value || entry.types.includes(type.value)) &&
        (!errors.checked || entry.errors.length),
    );
    show(0);
  }

  const present = () => document.activeElement.closest("article");

  function focus(article) {
    article?.focus({ preventScroll: true });
    article?.scrollIntoView();
  }

  function step(by) {
    if (!present()) return focus(trees.firstElementChild);
    const neighbour = by > 0 ? present().nextElementSibling : present().previousElementSibling;
    if (neighbour) return focus(neighbour);
    const turned = show(page + by);
    focus(turned === by > 0 ? trees.firstElementChild : trees.lastElementChild);
  }

  const slide = (by) => present()?.querySelectorAll("figure").forEach((figure) => figure.scrollBy(by, 0));
  const keys = {
    "/": () => (search.focus(), search.select()),
    j: () => step(1),
    k: () => step(-1),
    n: () => show(page + 1),
    p: () => show(page - 1),
    ArrowRight: () => slide(240),
    ArrowLeft: () => slide(-240),
  };
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target.matches("input:not([type=checkbox]), select")) {
      if (event.key !== "Enter" || event.target === type) return;
      if (event.target === pageNumber) show(pageNumber.value - 1);
      focus(trees.firstElementChild);
    } else if (Object.hasOwn(keys, event.key)) keys[event.key]();
    else return;
    event.preventDefault();
  });
  for (const control of [search, type, errors]) control.addEventListener("input", filter);
  type.addEventListener("change", filter);
  fit.addEventListener("change", () => trees.classList.toggle("fit", fit.checked));
  pageNumber.addEventListener("change", () => pageNumber.value - 1 === page || show(pageNumber.value - 1));
  byId("previous").addEventListener("click", () => show(page - 1));
  byId("next").addEventListener("click", () => show(page + 1));
  filter();
});
