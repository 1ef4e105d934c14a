// A search box over every gene. Choosing one draws its counts in the figure that follows.
document.addEventListener("DOMContentLoaded", () => {
  const holder = document.querySelector(".debench-lookup");
  if (!holder) return;
  const MOST_SHOWN = 8;
  const { folder, size } = holder.dataset;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const load = (name) => document.head.append(make("script", { src: `${folder}/${name}.js`, charset: "utf-8" }));
  const box = make("input", { type: "search", placeholder: "Gene name or id", ariaLabel: "Gene name or id", autocomplete: "off" });
  const [table, tally] = [make("table"), make("p", { className: "debench-download", role: "status" })];
  holder.append(box, make("div", { className: "debench-rows" }), tally);
  holder.querySelector(".debench-rows").append(table);
  table.createTHead().insertRow().append(...["Gene", "Symbol", "log₂ fold change", "q", "Note"].map((textContent) => make("th", { textContent })));
  const body = table.createTBody();
  const pieces = new Map();
  let genes = [];
  let chosen;

  function draw() {
    const reads = pieces.get(Math.floor(chosen / size))?.[chosen % size];
    if (!reads) return load(Math.floor(chosen / size));
    const chart = document.querySelector("#figure-gene .debench-chart");
    const spec = JSON.parse(chart.querySelector("script").textContent);
    const gene = genes[chosen][1] ?? genes[chosen][0];
    Object.values(spec.datasets)[0].forEach((row, i) => Object.assign(row, { gene, reads: reads[i] }));
    chart.querySelector("script").textContent = JSON.stringify(spec);
    debenchRedraw(chart);
  }

  function choose(number) {
    chosen = number;
    draw();
  }

  function search() {
    const wanted = box.value.trim().toLowerCase();
    const names = (number) => genes[number].slice(0, 2).map((name) => String(name ?? "").toLowerCase());
    const found = [...genes.keys()].filter((number) => names(number).some((name) => name.includes(wanted)));
    // MYC comes before MYCBP2, however strong that is.
    const exact = new Set(wanted ? found.filter((number) => names(number).includes(wanted)) : []);
    const shown = [...exact, ...found.filter((number) => !exact.has(number))].slice(0, MOST_SHOWN);
    body.replaceChildren();
    for (const number of shown) {
      const [id, ...rest] = genes[number];
      const row = body.insertRow();
      row.insertCell().append(make("button", { textContent: id, onclick: () => choose(number) }));
      for (const value of rest) row.insertCell().textContent = value ?? "–";
    }
    tally.textContent = `${found.length.toLocaleString("en")} of the ${genes.length.toLocaleString("en")} genes match. Click an id to draw that gene.`;
    if (shown.length) choose(shown[0]);
  }

  box.addEventListener("input", () => {
    const address = new URL(location);
    address.searchParams.set("gene", box.value);
    history.replaceState(history.state, "", address);
    search();
  });
  window.debenchCounts = (piece, rows) => (pieces.set(piece, rows), draw());
  window.debenchGenes = (rows) => {
    genes = rows;
    box.value = new URLSearchParams(location.search).get("gene") ?? box.value;
    search();
  };
  load("names");
});
