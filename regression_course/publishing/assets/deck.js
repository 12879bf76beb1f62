// Lay out each slide's picture, then start reveal.js.
const NAVIGATION_KEYS = ["PageDown", "PageUp", " ", "Escape"];

function arrangeExplorer(root) {
  const config = JSON.parse(root.querySelector("script").textContent);
  const controlRow = Object.assign(document.createElement("div"), { className: "control-row" });
  controlRow.append(...root.querySelectorAll(".ru-control, .ru-play"));
  root.prepend(controlRow);
  // A readout of constant width keeps its slider from resizing during a drag.
  controlRow.querySelectorAll("input, select").forEach((input, index) => {
    if (input.type !== "range") return;
    const readout = input.nextElementSibling, current = readout.textContent;
    const widths = config.controls[index].labels.map((label) => {
      readout.textContent = label;
      return readout.offsetWidth + 1;
    });
    readout.textContent = current;
    readout.style.minWidth = `${Math.max(...widths)}px`;
  });

  const picture = root.querySelector(".ru-picture");
  const shown = JSON.parse(root.dataset.panels), concealed = JSON.parse(root.dataset.conceal);
  [...picture.children].forEach((panel, index) => {
    panel.hidden = !shown.includes(index);
    panel.classList.toggle("concealed", concealed.includes(index));
  });
  const boxes = shown.map((index) => config.panels[index].viewBox); // in tenths of a point
  picture.style.setProperty("--total-width", boxes.reduce((sum, box) => sum + box[2], 0) / 10);
  picture.style.setProperty("--height", Math.max(...boxes.map((box) => box[3])) / 10);
}

function measurePictureWidth(content) {
  const image = content.querySelector(".block-figure img");
  if (!image) return content.querySelector(".ru-picture > :not([hidden])").offsetWidth;
  return Math.min(image.offsetWidth, (image.offsetHeight * image.naturalWidth) / image.naturalHeight);
}

// Put the text beside the picture if it fits there, and the picture is then larger.
function chooseLayout(content) {
  const pictures = content.querySelectorAll(".block-figure, .block-explorer");
  if (pictures.length !== 1 || content.children.length === 1) return;
  const stackedWidth = measurePictureWidth(content);
  content.classList.add("beside");
  const overflows = content.scrollHeight > content.clientHeight ||
    [...content.children].some((block) => block.scrollWidth > block.clientWidth);
  content.classList.toggle("beside", !overflows && measurePictureWidth(content) > stackedWidth);
}

// Keep the text next to a wide figure, which cannot use the whole height.
function limitFigureHeight(image) {
  const height = (image.offsetWidth * image.naturalHeight) / image.naturalWidth;
  image.parentElement.style.maxHeight = `${height + 24}px`;
}

// The speaker view copies the notes without MathJax's stylesheet.
function inlineMathStyles(notes) {
  notes.querySelectorAll("mjx-assistive-mml").forEach((duplicate) => duplicate.remove());
  for (const formula of notes.querySelectorAll("mjx-container > svg")) formula.style.maxWidth = "100%";
}

// reveal.js ignores keys while a control has the focus, so a navigation key removes the focus first.
// Space is kept for a checkbox or a button that was reached with the keyboard.
addEventListener("keydown", ({ target, key }) => {
  const isActivation = key === " " && target.matches("[type=checkbox], button");
  if (target.closest(".ru-explorer") && NAVIGATION_KEYS.includes(key) && !isActivation) target.blur();
}, true);
addEventListener("click", ({ target, pointerType }) => {
  if (pointerType && target.matches(".ru-explorer :is([type=checkbox], button)")) target.blur();
});

window.MathJax = {
  options: { enableMenu: false },
  svg: { matchFontHeight: false },
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      await Promise.allSettled([...document.images].map((image) => image.decode()));
      await Promise.allSettled([...document.fonts].map((font) => font.load()));
      for (const slide of document.querySelectorAll(".slides > section")) {
        slide.style.display = "block"; // a hidden element has no size
        slide.querySelectorAll(".ru-explorer").forEach(arrangeExplorer);
        slide.querySelectorAll(".content").forEach(chooseLayout);
        slide.querySelectorAll(".content:not(.beside) > .block-figure > img").forEach(limitFigureHeight);
        slide.querySelectorAll(".notes").forEach(inlineMathStyles);
        // Equal indices make one key press reveal the whole answer.
        for (const fragment of slide.querySelectorAll(".fragment")) fragment.dataset.fragmentIndex = 0;
        slide.style.display = "";
      }
      Reveal.initialize({
        width: 1280, height: 720, margin: 0, maxScale: 10, center: false, hash: true,
        slideNumber: "c/t", transition: "none", backgroundTransition: "none",
        controlsTutorial: false, scrollActivationWidth: null, plugins: [RevealNotes],
        keyboardCondition: (event) => !document.activeElement.matches("select") &&
          !(event.key === " " && document.activeElement.matches(".ru-play")),
      });
    },
  },
};
