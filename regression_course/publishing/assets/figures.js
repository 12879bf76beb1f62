// Open a figure at its full size, in a dialog, when the page has scaled it down.
addEventListener("DOMContentLoaded", () => {
  const MIN_READABLE_SCALE = 0.85;

  const dialog = document.createElement("dialog");
  dialog.className = "figure-dialog";
  dialog.ariaLabel = "Enlarged figure";
  dialog.innerHTML = `
    <form method="dialog">Scroll to see all of it. <button class="text-button">Close</button></form>
    <div></div>`;
  // Sphinx's keyboard shortcuts would cancel Escape.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.body.append(dialog);

  function showFigure(image) {
    const copy = image.cloneNode();
    copy.removeAttribute("style"); // it limits the width
    dialog.querySelector("div").replaceChildren(copy);
    dialog.showModal();
  }

  for (const image of document.querySelectorAll(".cell_output img[width]")) {
    const button = document.createElement("button");
    button.className = "text-button enlarge-button";
    button.textContent = "Enlarge figure";
    button.addEventListener("click", () => showFigure(image));
    image.addEventListener("click", () => button.hidden || showFigure(image));
    image.after(button);

    const updateButton = () => {
      button.hidden = image.clientWidth >= MIN_READABLE_SCALE * image.getAttribute("width");
    };
    updateButton();
    // The update waits for the next frame because it resizes elements that others observe.
    new ResizeObserver(() => requestAnimationFrame(updateButton)).observe(image);
  }
});
