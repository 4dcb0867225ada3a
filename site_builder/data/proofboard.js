// Sorting, filtering and ages that stay true. Every page is complete without this file.
"use strict";

function sortable(table) {
  const body = table.tBodies[0];
  const published = [...body.rows];
  const heads = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) => (isNaN(a - b) ? collator.compare(a, b) : a - b);
  for (const head of heads.filter((cell) => cell.dataset.sort)) {
    const value = (row) => row.cells[head.cellIndex].dataset.value ?? row.cells[head.cellIndex].textContent;
    const button = document.createElement("button");
    button.type = "button";
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const now = head.getAttribute("aria-sort");
      const up = now ? now === "descending" : head.dataset.sort === "up";
      heads.forEach((cell) => cell.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", up ? "ascending" : "descending");
      // What was not measured is neither high nor low, so it stays at the end.
      const known = published.filter((row) => value(row) !== "");
      known.sort((a, b) => (up ? 1 : -1) * compare(value(a), value(b)));
      body.append(...known, ...published.filter((row) => value(row) === ""));
    });
  }
}

function filterable(form) {
  const rows = [...document.querySelectorAll(`#${form.dataset.filters} > tbody > tr`)];
  const input = form.querySelector("input");
  form.hidden = !rows.length;
  form.addEventListener("submit", (event) => event.preventDefault());
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    rows.forEach((row) => (row.hidden = !row.dataset.name.toLowerCase().includes(wanted)));
    form.querySelector("output").value = wanted && `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
}

function age(element) {
  const days = Math.floor((Date.now() - Date.parse(element.dataset.age)) / 86400000);
  element.textContent = days < 1 ? "<1 day old" : `${days.toLocaleString("en")} day${days > 1 ? "s" : ""} old`;
}

// Material's `document$` also fires after its instant navigation.
document$.subscribe(() => {
  document.querySelectorAll("table[data-sortable]").forEach(sortable);
  document.querySelectorAll("form[data-filters]").forEach(filterable);
  document.querySelectorAll("[data-age]").forEach(age);
  document.querySelectorAll("[data-static-ages]").forEach((note) => note.remove());
});
