// Finding a brand by a name, an address or a tag. The index is loaded when it is first needed.
{
  const { element, query } = proofboard;
  const MOST = 8;
  let index;

  proofboard.brands = async () => {
    const markets = await proofboard.load("brands/index.json");
    index ??= markets.flatMap((market) =>
      market.brands.map(([searched, rank, marks]) => ({
        ...proofboard.brand(searched),
        ...{ market, rank, marks },
        address: new URL(`markets/${market.id}/brands/${searched[0]}/`, proofboard.root),
      })),
    );
    return index;
  };

  // The best matches come first.
  proofboard.find = async (text, accepts = () => true) => {
    const wanted = query(text);
    const scored = (await proofboard.brands()).filter(accepts).map((brand) => [proofboard.match(brand, wanted), brand]);
    return scored.filter(([match]) => match < Infinity).sort(([a], [b]) => a - b).map(([, brand]) => brand);
  };

  const describe = (brand, wanted) => {
    const matches = (name) => proofboard.isCalled(name, wanted);
    const other = (words, names) => names.filter(matches).map((name) => `${words} ${name}`);
    const others = matches(brand.name) ? [] : [...other("formerly", brand.formerNames), ...other("also called", brand.aliases)];
    const addresses = brand.domain.includes(wanted.text) ? [] : brand.formerAddresses.filter((one) => one.startsWith(wanted.text)).map((one) => `formerly ${one}`);
    const place = `${brand.rank ? `rank ${brand.rank}` : "unranked"} in ${brand.market.name}`;
    return [others[0] ?? (!matches(brand.name) && addresses[0]), brand.domain, place].filter(Boolean).join(" · ");
  };

  // A combobox that calls `choose` with a brand.
  proofboard.brandPicker = (id, label, choose, accepts) => {
    const input = element("input", {
      ...{ type: "search", role: "combobox", placeholder: label, autocomplete: "off", spellcheck: "false" },
      ...{ "aria-label": label, "aria-autocomplete": "list", "aria-controls": id, "aria-expanded": "false" },
    });
    const list = element("div", { id, role: "listbox", "aria-label": "Brands", hidden: "" });
    const status = element("div", { role: "status" });
    const popup = element("div", { class: "pb-popup" }, list, status);
    const form = element("form", { class: "pb-find" }, input, popup);
    let shown = [];
    let active = 0;
    let searching;

    const show = (brands, message = "") => {
      const wanted = query(input.value);
      shown = brands;
      const option = (brand, place) =>
        element("div", { id: `${id}-${place}`, role: "option" }, element("b", {}, brand.name), ...proofboard.marks(brand.marks), element("small", {}, describe(brand, wanted)));
      list.replaceChildren(...brands.map(option));
      list.hidden = !brands.length;
      status.textContent = message;
      input.setAttribute("aria-expanded", !list.hidden);
      highlight(0);
    };
    const highlight = (place) => {
      active = place;
      [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === place));
      if (shown.length) input.setAttribute("aria-activedescendant", `${id}-${place}`);
      else input.removeAttribute("aria-activedescendant");
    };
    const search = async () => {
      const text = input.value;
      try {
        const found = query(text).text ? await proofboard.find(text, accepts) : [];
        if (text !== input.value) return;
        const more = found.length > MOST ? `${found.length - MOST} more. Keep typing.` : "";
        show(found.slice(0, MOST), text.trim() && !found.length ? "No brand matches." : more);
      } catch {
        show([], "The list of brands could not be loaded.");
      }
    };
    const pick = (brand) => {
      if (!brand) return;
      input.value = "";
      show([]);
      choose(brand);
    };

    input.addEventListener("focus", () => proofboard.brands().catch(() => {}));
    input.addEventListener("input", () => (searching = search()));
    input.addEventListener("blur", () => show([]));
    input.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) event.preventDefault();
      if (step && shown.length) highlight((active + step + shown.length) % shown.length);
      else if (step) searching = search();
      else if (event.key === "Escape") show([]);
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      await (shown.length ? searching : search());
      pick(shown[active]);
    });
    // The input keeps the focus, so that the list is still there when the click ends.
    popup.addEventListener("mousedown", (event) => event.preventDefault());
    list.addEventListener("click", (event) => pick(shown[[...list.children].indexOf(event.target.closest("[role=option]"))]));
    return form;
  };

  proofboard.onPage(() => {
    if (document.getElementById("found-brands")) return;
    const form = proofboard.brandPicker("found-brands", "Find a brand", (brand) => location.assign(brand.address));
    form.setAttribute("role", "search");
    form.setAttribute("aria-label", "Brands");
    const title = document.querySelector(".md-header__title");
    if (title) title.after(form);
    else document.querySelector("article")?.prepend(form);
  });
}
