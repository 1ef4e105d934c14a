// A page opened from disk may load scripts but read no other file, so what it needs comes wrapped in a script.

// There the browser ignores a link's "download", and would show a notebook as text.
document.addEventListener("click", (event) => {
  const file = event.target.closest("a[download][href$='.ipynb']")?.getAttribute("href");
  if (!file || file.startsWith("blob:") || location.protocol !== "file:") return;
  event.preventDefault();
  document.head.append(Object.assign(document.createElement("script"), { src: `_downloads/${file}.js` }));
});

window.debenchSave = (name, text) => {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
};

// The search page fetches each hit to quote from it.
window.debenchQuote = (prose) => {
  window.fetch = async (address) => new Response(`<div role="main">${prose[address.split("/").pop()] ?? ""}</div>`);
};
