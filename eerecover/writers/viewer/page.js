// The filters, the pages and the keys. The address holds all that is chosen, so it can be shared and gone back to.
addEventListener("DOMContentLoaded", () => {
  const PER_PAGE = 20;
  const byId = (id) => document.getElementById(id);
  const controls = ["search", "type", "pronoun", "wrapper", "min", "max", "cause", "errors", "fit"].map(byId);
  const [search, type, pronoun, wrapper, min, max, cause, errors, fit] = controls;
  const [pageNumber, trees, header] = [byId("page"), byId("trees"), document.querySelector("header")];
  const entries = byId("entries").textContent.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  byId("entries").remove();
  entries.forEach((entry, position) => {
    entry.number = position + 1;
    entry.text = entry.words.join("").toLowerCase(); // so that a search need not know how the words were divided
    entry.elements = entry.panels.flatMap((panel) => panel.elements);
  });
  let matches = entries;
  let pageIndex = 0;
  let lastControl = null; // typing on in one control makes no new step for Back

  function offer(select, values) {
    const names = new Set(values.filter(Boolean));
    for (const name of [...names].sort()) select.add(new Option(name));
    select.parentElement.hidden = !names.size;
    return names;
  }
  const allElements = entries.flatMap((entry) => entry.elements);
  offer(type, allElements.map((element) => element.type));
  offer(wrapper, allElements.map((element) => element.wrapper));
  const pronouns = offer(pronoun, allElements.map((element) => element.pronoun));
  errors.parentElement.hidden = !offer(cause, entries.flatMap((entry) => entry.errors.map((error) => error.cause))).size;
  min.parentElement.hidden = allElements.every((element) => element.score === null);

  // The filters of elements must all hold of one element. Among *pro*, a search for a pronoun means the restored one.
  function elementTests(terms) {
    const sought = type.value === "*pro*" ? terms.filter((term) => pronouns.has(term)) : [];
    const tests = [
      type.value && ((element) => element.type === type.value),
      pronoun.value && ((element) => element.pronoun === pronoun.value),
      wrapper.value && ((element) => element.wrapper === wrapper.value),
      min.value && ((element) => element.score !== null && element.score >= +min.value),
      max.value && ((element) => element.score !== null && element.score <= +max.value),
      sought.length && ((element) => sought.includes(element.pronoun)),
    ].filter(Boolean);
    if (tests.length && cause.value) tests.push((element) => element.causes.includes(cause.value));
    return { tests, words: terms.filter((term) => !sought.includes(term)) };
  }

  let isSought = () => false;

  function filter() {
    const { tests, words } = elementTests(search.value.toLowerCase().split(/\s+/).filter(Boolean));
    isSought = (element) => tests.length > 0 && tests.every((test) => test(element));
    const has = (entry, word) => entry.text.includes(word) || entry.elements.some((element) => element.pronoun === word);
    matches = entries.filter(
      (entry) =>
        words.every((word) => has(entry, word)) &&
        (!tests.length || entry.elements.some(isSought)) &&
        (!cause.value || entry.errors.some((error) => error.cause === cause.value)) &&
        (!errors.checked || entry.errors.length),
    );
  }

  function addressOf(entry) {
    const address = new URLSearchParams();
    for (const control of controls) {
      const value = control.type === "checkbox" ? control.checked && "1" : control.value;
      if (value) address.set(control.id, value);
    }
    if (entry) address.set("tree", entry.number);
    else if (pageIndex) address.set("page", pageIndex + 1);
    return `#${address}`;
  }

  const page = {
    addressOf,
    isSought: (element) => isSought(element),
    sentenceBeside: (entry, sentence) => entries[entry.number - 1 - entry.sentence + sentence],
    // With no cause chosen, the errors about elements are listed and marked. Others only where there are none of those.
    marks(error, entry) {
      const ofElements = entry.elements.flatMap((element) => element.causes);
      return cause.value ? error.cause === cause.value : !ofElements.length || ofElements.includes(error.cause);
    },
  };

  function show(wanted) {
    const pages = Math.max(Math.ceil(matches.length / PER_PAGE), 1);
    pageIndex = Math.min(Math.max(Math.floor(wanted) || 0, 0), pages - 1);
    trees.replaceChildren();
    for (const entry of matches.slice(pageIndex * PER_PAGE, (pageIndex + 1) * PER_PAGE)) addArticle(trees, entry, page);
    if (fit.checked) for (const article of trees.children) article.views.forEach((view) => view.picture.fit());
    pageNumber.value = pageIndex + 1;
    pageNumber.max = pages;
    byId("status").textContent = `${matches.length} of ${entries.length} trees, page ${pageIndex + 1} of ${pages}`;
    scrollTo(0, 0);
  }

  function turnTo(wanted) {
    const before = pageIndex;
    show(wanted);
    if (pageIndex !== before) history.pushState(null, "", addressOf());
    lastControl = null;
    return pageIndex !== before;
  }

  function openAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    for (const control of controls) {
      if (control.type === "checkbox") control.checked = address.has(control.id);
      else control.value = address.get(control.id) ?? "";
    }
    lastControl = null;
    filter();
    const position = matches.indexOf(entries[address.get("tree") - 1]);
    show(position < 0 ? address.get("page") - 1 : position / PER_PAGE);
    if (position >= 0) focus(trees.children[position % PER_PAGE]);
  }

  // How much of the window's top the header covers once the page has scrolled.
  const covered = () => (getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0);

  function isInView(article) {
    const { top, bottom } = article.getBoundingClientRect();
    return bottom > covered() + 40 && top < innerHeight;
  }

  function present() {
    const focused = document.activeElement.closest("article");
    return focused && isInView(focused) ? focused : [...trees.children].find(isInView);
  }

  function focus(article) {
    if (!article) return;
    article.focus({ preventScroll: true });
    scrollBy(0, article.getBoundingClientRect().top - covered());
    history.replaceState(null, "", addressOf(article.entry));
  }

  function step(by) {
    const article = present();
    const isAtTop = scrollY === 0 && !document.activeElement.closest("article");
    if (!article || isAtTop) return focus(trees.firstElementChild);
    const neighbour = by > 0 ? article.nextElementSibling : article.previousElementSibling;
    if (neighbour) return focus(neighbour);
    focus(turnTo(pageIndex + by) === by > 0 ? trees.firstElementChild : trees.lastElementChild);
  }

  const eachPicture = (action) => () => present()?.views.forEach((view) => action(view.picture));
  const keys = {
    "/": () => (search.focus(), search.select()),
    j: () => step(1),
    k: () => step(-1),
    n: () => turnTo(pageIndex + 1),
    p: () => turnTo(pageIndex - 1),
    ArrowRight: eachPicture((picture) => picture.figure.scrollBy(240, 0)),
    ArrowLeft: eachPicture((picture) => picture.figure.scrollBy(-240, 0)),
    "+": eachPicture((picture) => picture.zoom(1.25)),
    "=": eachPicture((picture) => picture.zoom(1.25)),
    "-": eachPicture((picture) => picture.zoom(0.8)),
    f: eachPicture((picture) => picture.fit()),
    0: eachPicture((picture) => picture.reset()),
    c: () => present()?.views[0].copy(),
  };
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const leavesList = event.key === "/" && event.target.matches("select");
    if (event.target.matches("input:not([type=checkbox]), select, textarea") && !leavesList) {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      if (event.target === pageNumber) turnTo(pageNumber.value - 1);
      focus(trees.firstElementChild);
    } else if (Object.hasOwn(keys, event.key)) keys[event.key]();
    else return;
    event.preventDefault();
  });

  for (const control of controls) {
    control.addEventListener(control.matches("select") ? "change" : "input", () => {
      const keptPage = control === fit ? pageIndex : 0;
      filter();
      show(keptPage);
      const isTyping = control === lastControl && control.matches("[type=search], [type=number]");
      history[isTyping ? "replaceState" : "pushState"](null, "", addressOf());
      lastControl = control;
    });
  }
  pageNumber.addEventListener("change", () => pageNumber.value - 1 === pageIndex || turnTo(pageNumber.value - 1));
  byId("previous").addEventListener("click", () => turnTo(pageIndex - 1));
  byId("next").addEventListener("click", () => turnTo(pageIndex + 1));
  // A link to another tree leaves the address of this one for Back.
  trees.addEventListener("click", (event) => {
    if (event.target.matches(".referent a")) history.replaceState(null, "", addressOf(event.target.closest("article").entry));
  });
  addEventListener("beforeprint", () => trees.querySelectorAll("details").forEach((list) => (list.open = true)));
  history.scrollRestoration = "manual";
  addEventListener("popstate", openAddress);
  openAddress();
});
