// Gives each searchable table a box that filters its rows.
document.addEventListener("DOMContentLoaded", () => {
  for (const rows of document.querySelectorAll(".debench-table.searchable .debench-rows")) {
    const box = Object.assign(document.createElement("input"), {
      type: "search",
      placeholder: "Search this table",
      ariaLabel: "Search this table",
    });
    box.addEventListener("input", () => {
      const wanted = box.value.trim().toLowerCase();
      for (const row of rows.querySelectorAll("tbody tr")) {
        row.hidden = ![...row.cells].some((cell) => cell.textContent.toLowerCase().includes(wanted));
      }
    });
    rows.before(box);
  }
});
