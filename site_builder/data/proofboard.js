// What the site's scripts share. Every page but the comparison is complete without them.
"use strict";

const proofboard = {
  root: new URL("..", document.currentScript.src),

  // The theme's `document$` also fires after its instant navigation.
  onPage: (work) => document$.subscribe(work),

  // Text is always added as text, since brands' names are not ours.
  element(tag, attributes = {}, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  },

  loaded: new Map(),
  load(path) {
    if (!this.loaded.has(path)) {
      const loading = fetch(new URL(path, this.root)).then((answer) => {
        if (!answer.ok) throw new Error(`${path} answered ${answer.status}`);
        return answer.json();
      });
      loading.catch(() => this.loaded.delete(path));
      this.loaded.set(path, loading);
    }
    return this.loaded.get(path);
  },

  marks: (marks) => marks.flatMap((mark) => [" ", proofboard.element("span", { class: "pb-tag" }, mark)]),
};

proofboard.onPage(() => {
  for (const time of document.querySelectorAll("time[data-age]")) {
    const days = Math.floor((Date.now() - Date.parse(time.dateTime)) / 86400000);
    time.textContent = days < 1 ? "<1 day old" : `${days.toLocaleString("en")} day${days > 1 ? "s" : ""} old`;
  }
  document.querySelectorAll("[data-static-ages], [data-without-script]").forEach((note) => note.remove());
  for (const address of document.querySelectorAll("[data-address]")) {
    address.textContent = `'${location.origin}${location.pathname.replaceAll("'", "%27")}'`;
  }

  for (const block of document.querySelectorAll("pre[data-copy]")) {
    const code = block.querySelector("code");
    const button = proofboard.element("button", { type: "button", class: "pb-copy", "aria-live": "polite" }, "Copy");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        // Browsers offer no clipboard to a page that is served over plain HTTP.
        getSelection().selectAllChildren(code);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    block.append(button);
  }
});
