// The band behind a leaderboard's intervals follows the row that the reader points at, taps or tabs to.
proofboard.onPage(() => {
  for (const table of document.querySelectorAll("table.pb-plotted")) {
    const label = table.parentNode.previousElementSibling.querySelector("[data-band-name]");
    const published = [table.style.cssText, label.textContent];
    const follow = ({ target }) => {
      const row = target.closest("tr[data-ends]");
      if (!row) return;
      table.style.cssText = `${published[0]};${row.dataset.ends}`;
      label.textContent = "the chosen row's interval";
    };
    table.addEventListener("pointerover", follow);
    table.addEventListener("focusin", follow);
    table.addEventListener("mouseleave", () => ([table.style.cssText, label.textContent] = published));
  }
});
