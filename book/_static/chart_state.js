// Keeps each chart's controls in the page's address, so that a view survives Back and a redraw, and can be shared.
// "?FIGURE.control=value" sets a control of one figure, and "?control=value" sets it in all that have it.
window.debenchKeepState = async (figure, { view, vgSpec }) => {
  const controls = (vgSpec.signals ?? []).filter((signal) => signal.bind || signal.name.endsWith("_legend"));
  const asked = new URLSearchParams(location.search);
  const keyOf = (name) => `${figure.id.replace(/^figure-/, "")}.${name}`;

  // An address may hold anything, so only a value that the control offers is taken.
  function allowed({ bind }, text) {
    if (!bind) return text || null;
    if (bind.options) return bind.options.find((option) => String(option) === text);
    if (bind.input === "checkbox") return text === "true";
    if (bind.input !== "range") return text;
    return Number(text) >= bind.min && Number(text) <= bind.max ? Number(text) : undefined;
  }

  for (const control of controls) {
    const text = asked.get(keyOf(control.name)) ?? asked.get(control.name);
    const value = text === null ? undefined : allowed(control, text);
    if (value !== undefined) view.signal(control.name, value);
  }
  await view.runAsync();

  for (const { name } of controls) {
    view.addSignalListener(name, (_, value) => {
      const address = new URL(location);
      address.searchParams.set(keyOf(name), value ?? "");
      history.replaceState(history.state, "", address);
    });
  }
  // Or the browser would put back its own memory of the controls, without telling the chart.
  for (const input of figure.querySelectorAll("input, select")) input.autocomplete = "off";
};
