// Sorting and filtering tables.
{
  const { element, query } = proofboard;
  const MOST_NAMED = 10;
  const MOST_TAGGED = 100;

  const sortable = (table) => {
    const body = table.tBodies[0];
    const published = [...body.rows];
    const heads = [...table.tHead.rows[0].cells];
    const collator = new Intl.Collator(undefined, { numeric: true });
    const compare = (a, b) => (isNaN(a - b) ? collator.compare(a, b) : a - b);
    for (const head of heads.filter((cell) => cell.dataset.sort)) {
      const value = (row) => row.cells[head.cellIndex].dataset.value ?? row.cells[head.cellIndex].textContent;
      const button = element("button", { type: "button" }, ...head.childNodes);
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
  };

  const withFilter = (address, filter) => {
    const url = new URL(address);
    for (const [key, value] of Object.entries(filter)) {
      if (value) url.searchParams.set(key, value);
      else url.searchParams.delete(key);
    }
    return url;
  };

  // The filter lives in the address, so that it survives Back, a reload and a change of rubric.
  const filterable = (form) => {
    const rows = [...document.querySelectorAll("[data-name]")].map((row) => [row, proofboard.brand(JSON.parse(row.dataset.name))]);
    const input = form.querySelector("input");
    const select = form.querySelector("select");
    const elsewhere = element("p", { hidden: "" });
    form.closest(".pb-heading").after(elsewhere);
    const here = new Set(rows.map(([, brand]) => brand.id));
    const current = () => ({ q: input.value.trim(), tag: select?.value ?? "" });
    const isTagged = (brand, tag) => !tag || proofboard.hasTag(brand, tag);

    const searchOtherPages = async ({ q, tag }) => {
      const accepts = (brand) => brand.market.id === form.dataset.filter && !here.has(brand.id) && isTagged(brand, tag);
      const found = q || tag ? await proofboard.find(q, accepts) : [];
      if (q !== current().q || tag !== current().tag) return;
      const most = tag ? MOST_TAGGED : MOST_NAMED;
      const links = found.slice(0, most).flatMap((brand) => [element("a", { href: brand.address }, brand.name), ", "]);
      elsewhere.replaceChildren("On other pages: ", ...links.slice(0, -1), found[most] ? ` and ${found.length - most} more.` : ".");
      elsewhere.hidden = !found.length;
    };
    const apply = () => {
      const filter = current();
      const wanted = query(filter.q);
      for (const [row, brand] of rows) row.hidden = proofboard.match(brand, wanted) === Infinity || !isTagged(brand, filter.tag);
      const matching = new Set(rows.filter(([row]) => !row.hidden).map(([, brand]) => brand.id));
      form.querySelector("output").value = wanted.text || filter.tag ? `${matching.size} of ${here.size}` : "";
      document.querySelectorAll("[data-keeps-filter] a").forEach((link) => (link.href = withFilter(link.href, filter)));
      if (form.dataset.filter) searchOtherPages(filter).catch(() => {});
    };

    form.hidden = !rows.length;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      history.replaceState(history.state, "", withFilter(location.href, current()));
      apply();
    });
    const asked = new URLSearchParams(location.search);
    input.value = asked.get("q") ?? "";
    if (select) select.value = [...select.options].find(({ value }) => proofboard.hasTag({ tags: [value] }, asked.get("tag") ?? ""))?.value ?? "";
    if (input.value || select?.value) apply();
  };

  proofboard.onPage(() => {
    document.querySelectorAll("table[data-sortable]").forEach(sortable);
    document.querySelectorAll("form[data-filter]").forEach(filterable);
  });
}
