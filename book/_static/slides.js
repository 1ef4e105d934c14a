// Shows a lesson's page a screen at a time. Nothing is moved or copied, so its sliders and solutions work as they do in the book.
addEventListener("load", async () => {
  if (!("slides" in document.body.dataset)) return;
  await window.MathJax?.startup?.promise;
  await debenchRedraw(document.body);
  const BLOCKS = `section > :not(section, .cell), .cell.tag_solution,
    .cell:not(.tag_solution, .tag_hide-input) > .cell_input, .cell:not(.tag_solution) > .cell_output > *`;
  const blocks = [...document.querySelector("article").querySelectorAll(BLOCKS)].filter((block) => block.offsetHeight);
  const bar = document.body.appendChild(Object.assign(document.createElement("nav"), { className: "debench-slide-bar" }));
  const button = (textContent, ariaLabel, step) =>
    Object.assign(document.createElement("button"), { textContent, ariaLabel, onclick: () => show(current + step) });
  const counter = document.createElement("span");
  bar.append(button("‹", "Previous slide", -1), counter, button("›", "Next slide", 1));
  let slides = [];
  let current = 0;

  const isHeading = (block) => /^H[12]$/.test(block.tagName);
  const isExercise = (block) => block.tagName === "P" && /^\d\. /.test(block.firstElementChild?.textContent ?? "");
  const hasFigure = (block) => block.querySelector("figure");

  function divide() {
    for (const block of blocks) block.classList.remove("debench-offstage");
    const room = innerHeight - 90;
    const heightOf = (slide) => slide.at(-1).getBoundingClientRect().bottom - slide[0].getBoundingClientRect().top;
    slides = [];
    for (const block of blocks) {
      const slide = slides.at(-1);
      const startsAnew = !slide || isHeading(block) || (isExercise(block) && !isHeading(slide.at(-1)));
      if (startsAnew) slides.push([block]);
      else if (heightOf([...slide, block]) <= room || isHeading(slide.at(-1))) slide.push(block);
      // A figure takes the paragraph that introduces it along, if both fit.
      else if (hasFigure(block) && slide.length > 2 && heightOf([slide.at(-1), block]) <= room) slides.push([slide.pop(), block]);
      else slides.push([block]);
    }
  }

  function show(number) {
    current = Math.min(Math.max(number, 0), slides.length - 1);
    for (const block of blocks) block.classList.toggle("debench-offstage", !slides[current].includes(block));
    counter.textContent = `${current + 1} / ${slides.length}`;
    const address = new URL(location);
    address.searchParams.set("slide", current + 1);
    history.replaceState(history.state, "", address);
    scrollTo({ top: 0, behavior: "instant" });
  }

  addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    // The arrows belong to a slider that has the focus. The theme would take them to another page.
    if (!step || (event.key.startsWith("Arrow") && event.target.matches("input, select"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    show(current + step);
  }, true);
  addEventListener("resize", async () => {
    await debenchRedraw(document.body);
    const [first] = slides[current];
    divide();
    show(slides.findIndex((slide) => slide.includes(first)));
  });
  divide();
  show((Number(new URLSearchParams(location.search).get("slide")) || 1) - 1);
});
