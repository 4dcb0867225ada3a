// Matching what a visitor types with a brand's names, addresses and tags.
{
  // These letters have no accent that could be taken off.
  const LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ı: "i", ħ: "h", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
  const fold = (text) => [...text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()].map((letter) => LETTERS[letter] ?? letter).join("");
  const words = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const withAnd = (text) => text.replaceAll("&", " and ");

  // A name's words run together, from each word on, so that "node js" finds Node.js and "oreilly" finds O’Reilly.
  const runs = (name) => [withAnd(name), name].map(words).flatMap((all) => all.map((_, place) => all.slice(place).join("")));

  proofboard.brand = ([id, name, domain, formerNames, formerAddresses, aliases, tags]) => {
    const addresses = [domain, id, ...formerAddresses].map(fold);
    const names = [name, ...formerNames, ...aliases].map(fold).filter((one) => !addresses.includes(one) || !/[.]/.test(one));
    return { id, name, domain, formerNames, formerAddresses, aliases, tags, names, addresses };
  };

  // A pasted address is looked for by its domain.
  proofboard.query = (typed) => {
    const text = fold(typed).trim().replace(/^(https?:\/\/)?(www\.)?/, "").replace(/\/$/, "");
    return { text, run: words(withAnd(text)).join(""), host: text.split("/")[0] };
  };

  const nameMatch = (name, { text, run }) => {
    if (name === text) return 0;
    if (run && runs(name)[0] === run) return 1;
    if (name.startsWith(text)) return 2;
    return name.includes(text) || (run && runs(name).some((one) => one.startsWith(run))) ? 3 : Infinity;
  };

  // Every address ends alike, so only a text with a dot may match its last part.
  const addressMatch = (address, { text, host }) => {
    if (address === text) return 0;
    if (address.startsWith(text)) return 2;
    const parts = address.split("/").flatMap((part, place) => (place ? [part] : part.split(".").slice(0, -1)));
    if (text.includes(".") ? address.includes(text) : parts.some((part) => part.startsWith(text))) return 3;
    return address.includes(".") && (host === address || host.endsWith(`.${address}`)) ? 4 : Infinity;
  };

  proofboard.isCalled = (name, query) => nameMatch(fold(name), query) < Infinity;
  proofboard.hasTag = (brand, tag) => brand.tags.some((one) => one.toLowerCase() === tag.toLowerCase());

  // How well a brand matches: 0 is best, and Infinity is not at all.
  proofboard.match = (brand, query) =>
    Math.min(
      ...brand.names.map((name) => nameMatch(name, query)),
      ...brand.addresses.map((address) => addressMatch(address, query)),
      brand.tags.some((tag) => fold(tag) === query.text) ? 5 : Infinity,
    );
}
