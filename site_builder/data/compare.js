// Comparing two to four brands: picking them on a leaderboard, and the page compare/?brands=M/A,M/B&rubric=R.
{
  const { element } = proofboard;
  const MOST = 4;
  const STATUSES = { p: ["pass", "✓"], w: ["warn", "!"], f: ["fail", "✕"], n: ["not_measured", "–"] };
  const address = (keys, rubric) => new URL(`compare/?brands=${keys.join(",")}${rubric ? `&rubric=${rubric}` : ""}`, proofboard.root);
  const key = (brand) => `${brand.market.id}/${brand.id}`;
  const number = (value) => (value == null ? "withheld" : value.toFixed(1));
  const interval = (row, name = Object.keys(row.scores)[0]) => row.intervals[name] ?? [row.scores[name], row.scores[name]];
  const estimate = (amount) => amount.toLocaleString("en", { maximumSignificantDigits: 2 });

  const pickable = (table) => {
    const [market, rubric] = table.dataset.compare.split(" ");
    const tray = element("p", { class: "pb-tray", role: "status" });
    const boxes = [...table.tBodies[0].rows].map((row) => {
      const cell = row.querySelector("th");
      const value = `${market}/${row.id.replace("brand-", "")}`;
      const box = element("input", { type: "checkbox", value, autocomplete: "off", "aria-label": `Compare ${cell.firstChild.textContent}` });
      cell.prepend(box);
      return box;
    });
    table.caption.append(" Tick two to four brands to compare them.");
    table.parentNode.after(tray);
    const show = () => {
      const keys = boxes.filter((box) => box.checked).map((box) => box.value);
      boxes.forEach((box) => (box.disabled = !box.checked && keys.length === MOST));
      const link = element("a", { href: address(keys, rubric) }, `Compare ${keys.length} brands`);
      tray.replaceChildren(...(keys.length > 1 ? [link] : keys.map(() => "Tick another brand to compare them.")));
      return keys;
    };
    // The ticks are kept with the page's place in the history, so that Back finds them.
    table.addEventListener("change", () => history.replaceState({ ...history.state, ticked: show() }, ""));
    boxes.forEach((box) => (box.checked = history.state?.ticked?.includes(box.value) ?? false));
    show();
  };

  // An address that was shared before a rename or a move still finds the brand.
  const resolve = (brands, wanted) => {
    const [id, market] = wanted.split("/").reverse();
    const inMarket = (brand) => brand.market.id === market || brand.market.was.includes(market);
    const current = brands.filter((brand) => brand.id === id);
    const named = current.length ? current : brands.filter((brand) => brand.formerAddresses.includes(id));
    return named.find(inMarket) ?? named[0];
  };

  const bar = (score, ceiling) =>
    element("span", { class: "pb-bar", "aria-hidden": "true" }, element("span", { style: `width:${score}%` }), element("span", { class: "pb-hatch", style: `width:${ceiling - score}%` }));

  const grid = (columns, rows) => {
    const heads = columns.map(({ brand, link }) => element("th", { scope: "col" }, element("a", { href: link }, brand.name)));
    const line = ([label, cell]) => element("tr", {}, element("th", { scope: "row" }, ...[label].flat()), ...columns.map((column) => element("td", {}, ...[cell(column)].flat())));
    const head = element("thead", {}, element("tr", {}, element("td"), ...heads));
    return element("table", { class: "pb-table pb-compared" }, head, element("tbody", {}, ...rows.map(line)));
  };

  const summary = (columns) => {
    const first = columns[0].row;
    const oneMarket = columns.every(({ table }) => table === columns[0].table);
    const score = (name) => [
      name === "overall" ? "Score" : name[0].toUpperCase() + name.slice(1),
      ({ row }) => {
        const [value, ceiling] = [row.scores[name], row.ceilings[name] ?? row.scores[name]];
        const unseen = ceiling > value ? [element("small", {}, `up to ${number(ceiling)}`)] : [];
        const [low, high] = interval(row, name);
        const ends = name in row.intervals ? [element("small", {}, low < high ? `95% interval ${number(low)}–${number(high)}` : "exact")] : [];
        return value == null ? number(value) : [element("b", {}, number(value)), bar(value, ceiling), ...ends, ...unseen];
      },
    ];
    const rank = ({ brand, row }) => [row.rank, ...proofboard.marks(brand.marks), ...(oneMarket ? [] : [element("small", {}, brand.market.name)])];
    const parts = ["Reach", "Ease"].map((label) => [label, label.toLowerCase()]).filter(([, name]) => columns.some(({ row }) => row[name] != null));
    const cost = ({ row }) => (row.cost ? [estimate(row.cost.tokens), element("small", {}, `${estimate(row.cost.wasted)} are not content`)] : "n/a");
    return grid(columns, [
      ...Object.keys(first.scores).map(score),
      ...(Object.keys(first.scores).length ? [["Rank (range)", rank]] : []),
      ...parts.map(([label, name]) => [label, ({ row }) => (row[name] == null ? "n/a" : number(row[name]))]),
      ...(columns.some(({ row }) => row.cost) ? [["Tokens a page (an estimate)", cost]] : []),
      ["Checks", ({ row }) => row.counts],
      ["Crawled", ({ row }) => row.crawled],
    ]);
  };

  // A brand wins only if its interval lies wholly above all the others. With no range, we cannot say how sure a score is.
  const outcome = (columns) => {
    if (!columns.every(({ row }) => row.rank_range)) return [];
    const floor = Math.max(...columns.map(({ row }) => interval(row)[0]));
    const group = columns.filter(({ row }) => interval(row)[1] >= floor);
    const names = new Intl.ListFormat("en-GB").format(group.map(({ brand }) => brand.name));
    const isExact = (some) => some.every(({ row }) => interval(row)[0] === interval(row)[1]);
    const [score, ...others] = Object.keys(columns[0].row.scores);
    const by = others.length ? ` on ${score}` : "";
    let words = `Too close to call${by}: the intervals of ${names} overlap.`;
    if (group.length === 1) words = `${names} is ahead${by}${isExact(columns) ? "" : ": its interval overlaps no other"}.`;
    else if (isExact(group)) words = `${names} are level${by}.`;
    return [element("p", { id: "outcome" }, element("b", {}, words)), ...(isExact(columns) ? [] : [overlap(columns, floor)])];
  };

  // The intervals one above the other, on a scale that ends at 100 and holds them all.
  const overlap = (columns, floor) => {
    const lowest = Math.min(...columns.map(({ row }) => interval(row)[0]));
    const step = [2, 4, 10, 20].find((points) => 100 - 5 * points <= lowest);
    const place = (score) => `${100 - (20 * (100 - score)) / step}%`;
    const ends = (row) => `--low:${place(interval(row)[0])};--high:${place(interval(row)[1])}`;
    const ticks = [5, 4, 3, 2, 1, 0].map((steps) => 100 - steps * step).map((tick) => element("span", { style: `left:${place(tick)}` }, tick));
    const line = ({ brand, row }) => {
      const marks = [element("span", { class: "pb-ends", style: ends(row) }), element("span", { class: "pb-dot", style: `left:${place(Object.values(row.scores)[0])}` })];
      return element("div", {}, element("b", {}, brand.name), element("span", { class: "pb-plot" }, ...marks));
    };
    const ruler = element("div", {}, element("span"), element("span", { class: "pb-ruler" }, ...ticks));
    return element("div", { class: "pb-overlap", "aria-hidden": "true", style: `--steps:5;--low:${place(floor)};--high:${place(Math.max(...columns.map(({ row }) => interval(row)[1])))}` }, ruler, ...columns.map(line));
  };

  const ceilingNote = (columns) =>
    columns.some(({ row }) => Object.keys(row.scores).some((name) => row.ceilings[name] > row.scores[name]))
      ? [element("p", { class: "pb-quiet" }, "A hatched bar runs up to what the score would be if all that we could not see had passed.")]
      : [];

  // Checks differ by their status or by what they cost. Those that differ by most points come first.
  const checks = (columns) => {
    const [differing, same] = [[], []];
    columns[0].table.checks.forEach(([id, title, counts], place) => {
      const loss = (row) => row.losses[place] ?? [null, 0];
      const cell = ({ row, link }) => {
        const [status, sign] = STATUSES[row.statuses[place]];
        const [percent, points] = loss(row);
        const shown = [element("i", { "aria-hidden": "true" }, sign), status.replace("_", " ")];
        const figures = [percent != null && `earns ${percent}%`, points && `${number(points)} points at stake`].filter(Boolean);
        const anchor = element("a", { href: `${link}#${id}` }, element("span", { class: `pb-status pb-${counts ? status : "quiet"}` }, ...shown));
        return figures.length ? [anchor, element("small", {}, figures.join(", "))] : anchor;
      };
      const label = counts ? title : [title, element("small", {}, "not scored")];
      const points = columns.map(({ row }) => loss(row)[1]);
      const gap = Math.max(...points) - Math.min(...points);
      const kinds = new Set(columns.map(({ row }) => `${row.statuses[place]} ${gap ? loss(row)[0] : ""}`));
      (kinds.size > 1 ? differing : same).push([label, cell, gap]);
    });
    differing.sort((a, b) => b[2] - a[2]);
    const section = (id, heading, rows) =>
      element("section", { id }, element("h2", {}, `${heading} (${rows.length})`), rows.length ? grid(columns, rows) : element("p", {}, "None."));
    return [section("differences", "Where they differ", differing), section("same", "Where they are the same", same)];
  };

  const comparison = (place) => {
    let chosen = [];
    const go = (brands, rubric = new URLSearchParams(location.search).get("rubric")) => {
      history.replaceState(history.state, "", address(brands.map(key), rubric));
      draw();
    };
    const picker = proofboard.brandPicker("brands-to-add", "Add a brand", (brand) => go([...chosen, brand]), (brand) => !chosen.includes(brand));
    const chips = element("p", { class: "pb-switch" });
    const result = element("div");
    place.replaceChildren(element("div", { class: "pb-choice" }, chips, picker), result);

    const render = async () => {
      const search = new URLSearchParams(location.search);
      const brands = await proofboard.brands();
      const wanted = (search.get("brands") ?? "").split(",").filter(Boolean);
      const found = wanted.map((one) => resolve(brands, one));
      chosen = [...new Set(found.filter(Boolean))].slice(0, MOST);
      const notes = found.includes(undefined) ? ["A brand in this address is not on the board."] : [];
      if (found.length > MOST) notes.push(`At most ${MOST} brands are compared at once.`);
      const chip = (brand) => {
        const button = element("button", { type: "button", "aria-label": `Remove ${brand.name}` }, `${brand.name} ✕`);
        button.addEventListener("click", () => go(chosen.filter((one) => one !== brand)));
        return button;
      };
      chips.replaceChildren(...chosen.map(chip));
      picker.hidden = chosen.length === MOST;
      const say = (...more) => [...notes, ...more].map((note) => element("p", { class: "pb-note" }, note));
      if (chosen.length < 2) return say(chosen.length ? "Add another brand." : "Type a brand's name or domain to start.");

      const shared = chosen[0].market.rubrics.filter(([id]) => chosen.every((brand) => brand.market.rubrics.some(([other]) => other === id)));
      if (!shared.length) return say("These brands are in markets that share no rubric, so they cannot be compared.");
      const [rubric, title] = shared.find(([id]) => id === search.get("rubric")) ?? shared[0];
      const column = async (brand) => {
        const table = await proofboard.load(`markets/${brand.market.id}/rubrics/${rubric}/compare.json`);
        const link = brand.market.rubrics[0][0] === rubric ? brand.address : new URL(`rubrics/${rubric}/`, brand.address);
        return { brand, table, link: table.brands[brand.id].card ? link : brand.address, row: table.brands[brand.id] };
      };
      const columns = await Promise.all(chosen.map(column));
      const links = shared.map(([id, name]) => element("a", { href: address(chosen.map(key), id), ...(id === rubric && { "aria-current": "page" }) }, name));
      const rubrics = shared.length > 1 ? [element("p", { class: "pb-switch" }, element("span", {}, "Rubric"), ...links)] : [];
      return [...say(), ...rubrics, element("h2", {}, `By ${title}, version ${columns[0].table.version}`), ...outcome(columns), summary(columns), ...ceilingNote(columns), ...checks(columns)];
    };
    const draw = async () => {
      const asked = location.search;
      const nodes = await render().catch(() => [element("p", { class: "pb-note" }, "The results could not be loaded. Reload the page.")]);
      if (asked === location.search) result.replaceChildren(...nodes);
    };
    draw();
  };

  proofboard.onPage(() => {
    document.querySelectorAll("table[data-compare]").forEach(pickable);
    document.querySelectorAll("#comparison").forEach(comparison);
  });
}
