// Mark the elements that scroll horizontally at the current width. Only those are tab stops, and
// site.css draws a shadow on each side that hides content.
addEventListener("DOMContentLoaded", () => {
  const SELECTOR = `
    article :is(pre, textarea, .math-wrapper, span.math > mjx-container, .ru-picture, div:has(> table)),
    .figure-dialog div`;

  function updateElements(elements) {
    // Measure all elements before changing any, so that layout is computed once.
    const measurements = elements.map((element) => ({
      element,
      overflow: element.scrollWidth - element.clientWidth,
      offset: element.scrollLeft,
      // A glyph can extend past an inline formula that has room to spare.
      hasRoom: element.matches("mjx-container") && element.offsetWidth < getLineWidth(element) - 1,
    }));
    for (const { element, overflow, offset, hasRoom } of measurements) {
      const isScrollable = overflow > 0 && !hasRoom;
      element.classList.toggle("scrollable", isScrollable);
      element.classList.toggle("overflow-left", isScrollable && offset >= 1);
      element.classList.toggle("overflow-right", isScrollable && overflow - offset >= 1);
      if (isScrollable) element.tabIndex = 0;
      else element.removeAttribute("tabindex");
    }
  }

  function getLineWidth(element) {
    const block = element.closest("p, li, dt, dd, th, td, summary, h1, h2, h3, h4, div");
    const { paddingLeft, paddingRight } = getComputedStyle(block);
    return block.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  }

  const updateAll = () => updateElements([...document.querySelectorAll(SELECTOR)]);

  // The article is resized by the window, by an answer that unfolds and by new content. The update
  // waits for the next frame because it can resize the article too.
  const observer = new ResizeObserver(() => requestAnimationFrame(updateAll));
  for (const element of document.querySelectorAll("article, .figure-dialog")) observer.observe(element);
  document.fonts.addEventListener("loadingdone", updateAll);
  window.MathJax?.startup?.promise.then(updateAll);
  const updateTarget = ({ target }) => target.matches?.(SELECTOR) && updateElements([target]);
  document.addEventListener("scroll", updateTarget, { capture: true }); // it does not bubble
  document.addEventListener("input", updateTarget);
});
