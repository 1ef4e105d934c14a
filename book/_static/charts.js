// Draws each embedded Vega-Lite spec, fitted to the page's width and in the page's light or dark theme.
(() => {
  const AXIS_ROOM = 60;
  const MENU_ROOM = 30;
  const NARROWEST_PANEL = 150;

  function withTheme(spec) {
    const ink = getComputedStyle(document.querySelector("article")).color;
    const config = (spec.config ??= {});
    for (const guide of ["axis", "legend", "header"]) {
      config[guide] = { ...config[guide], labelColor: ink, titleColor: ink };
    }
    config.title = { ...config.title, color: ink, subtitleColor: ink };
    config.text = { ...config.text, color: ink };
    spec.background = "transparent";
    return spec;
  }

  // A row of panels becomes panels that wrap, so that fewer fit on a line.
  function wrappable(spec) {
    if (spec.hconcat) {
      spec.concat = spec.hconcat;
      spec.columns = spec.concat.length;
      delete spec.hconcat;
    } else if (spec.facet?.column && !spec.facet.row) {
      spec.facet = spec.facet.column;
    } else if (spec.encoding?.column && !spec.encoding.row) {
      spec.encoding.facet = spec.encoding.column;
      delete spec.encoding.column;
    }
    return spec.concat || spec.facet?.field ? spec : spec.encoding?.facet;
  }

  function panels(spec) {
    const children = spec.concat ?? spec.hconcat ?? spec.vconcat ?? (spec.spec && [spec.spec]);
    return children ? children.flatMap(panels) : [spec];
  }

  function limitColumns(spec, columns) {
    const wrapped = wrappable(spec);
    if (wrapped) wrapped.columns = Math.min(wrapped.columns ?? columns, columns);
    (spec.vconcat ?? spec.concat ?? []).forEach((child) => limitColumns(child, columns));
  }

  function narrowPanels(spec, room, excess) {
    const layers = (panel) => [panel, ...(panel.layer ?? []).flatMap(layers)];
    const widthOf = (panel) => layers(panel).find((layer) => layer.width)?.width ?? spec.config.view.continuousWidth;
    const has = (panel, mark) => layers(panel).some((layer) => (layer.mark?.type ?? layer.mark) === mark);
    // The numbers in a heat map would run into each other.
    const isLabelledGrid = (panel) => has(panel, "rect") && has(panel, "text") && !layers(panel).some((layer) => layer.encoding?.x2);
    const sized = panels(spec).filter((panel) => typeof widthOf(panel) === "number" && !isLabelledGrid(panel));
    const widest = Math.max(...sized.map(widthOf));
    const sideBySide = spec.vconcat ? 1 : Math.max(1, Math.floor((room + excess - AXIS_ROOM) / widest));
    const limit = Math.max(NARROWEST_PANEL, widest - excess / sideBySide);
    for (const panel of sized.filter((panel) => widthOf(panel) > limit)) {
      layers(panel).forEach((layer) => delete layer.width);
      panel.width = limit;
    }
  }

  // Vega-Lite draws a title on one line however long it is.
  function wrapTitles(spec, room) {
    const wrap = (text, letters) =>
      [text].flat().join(" ").match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S+`, "g"));
    if (spec.title) {
      const title = spec.title.text ? spec.title : { text: spec.title };
      if (!title.text.expr) title.text = wrap(title.text, Math.floor(room / 7.8));
      if (title.subtitle && !title.subtitle.expr) title.subtitle = wrap(title.subtitle, Math.floor(room / 6.8));
      spec.title = title;
    }
    (spec.concat ?? spec.hconcat ?? spec.vconcat ?? spec.layer ?? []).forEach((child) => wrapTitles(child, room));
  }

  async function draw(chart) {
    const room = chart.clientWidth;
    const spec = withTheme(JSON.parse(chart.querySelector("script").textContent));
    const holder = chart.querySelector(".vega-embed") ?? chart.appendChild(document.createElement("div"));
    const actions = { export: true, source: false, compiled: false, editor: false };
    const excess = async () => {
      chart.embedded?.finalize();
      chart.embedded = await vegaEmbed(holder, structuredClone(spec), { renderer: "svg", actions });
      await debenchKeepState(chart.closest("figure"), chart.embedded);
      return holder.querySelector("svg.marks").width.baseVal.value - room;
    };
    const phone = room < 480;
    wrapTitles(spec, room - MENU_ROOM);
    if (phone) {
      spec.config.legend.columns = 2;
    }
    // Small multiples keep their size, and take as many columns as fit.
    const small = spec.columns && spec.spec?.width < NARROWEST_PANEL;
    if (small) limitColumns(spec, Math.max(1, Math.floor((room - AXIS_ROOM) / (spec.spec.width + spec.spacing))));
    else if (phone) limitColumns(spec, 1);
    let over = await excess();
    if (over > 0) {
      narrowPanels(spec, room, over + 2);
      over = await excess();
    }
    // What is still a little too wide shrinks; what is much too wide scrolls.
    chart.classList.toggle("shrunk", over > 0 && over < AXIS_ROOM + room / 4);
  }

  async function drawAll() {
    for (const chart of document.querySelectorAll(".debench-chart")) {
      const look = `${chart.clientWidth} ${document.documentElement.dataset.theme}`;
      if (chart.look === look) continue;
      chart.look = look;
      try {
        // A chart in a folded solution has no width yet; it is drawn when it opens.
        if (chart.clientWidth) await draw(chart);
        chart.dataset.state = chart.clientWidth ? "drawn" : "folded";
      } catch (error) {
        chart.dataset.state = "failed";
        chart.append(`This chart could not be drawn: ${error.message}`);
        console.error(error);
      }
    }
  }

  document.addEventListener("DOMContentLoaded", () => {
    let queue = Promise.resolve();
    const redraw = () => (queue = queue.then(drawAll));
    window.debenchRedraw = (chart) => ((chart.look = null), redraw());
    new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    window.addEventListener("resize", redraw);
    document.addEventListener("toggle", redraw, true);
    // Charts push down what follows them, so a link to a place on the page is followed again once they are drawn.
    let moved = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    for (const act of ["wheel", "keydown", "pointerdown"]) addEventListener(act, () => (moved = true), { once: true });
    redraw().then(() => moved || document.querySelector(":target")?.scrollIntoView({ behavior: "instant" }));
  });
})();
