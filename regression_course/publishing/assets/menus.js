// Make Furo's two drawers operable by keyboard. Furo opens each with a label for a hidden
// checkbox, and neither can take focus.
addEventListener("DOMContentLoaded", () => {
  /** `backgroundSelector` matches the rest of the page, which is inert while the drawer is open. */
  function setUpMenu(name, checkboxId, drawerSelector, backgroundSelector) {
    const checkbox = document.getElementById(checkboxId);
    const drawer = document.querySelector(drawerSelector);
    if (!drawer.firstElementChild) return; // the page has no table of contents

    const openButtons = [...document.querySelectorAll(`.page label[for="${checkboxId}"]`)].map((label) => {
      const button = document.createElement("button");
      button.className = `${label.className} menu-button`;
      button.ariaLabel = name;
      button.ariaExpanded = false;
      button.append(...label.children);
      button.addEventListener("click", () => setOpen(true));
      label.replaceWith(button);
      return button;
    });
    const closeButton = document.createElement("button");
    closeButton.className = "text-button menu-close";
    closeButton.textContent = "Close";
    drawer.querySelector(".sidebar-sticky, .toc-sticky").prepend(closeButton);

    function setOpen(isOpen) {
      checkbox.checked = isOpen;
      for (const button of openButtons) button.ariaExpanded = isOpen;
      for (const element of document.querySelectorAll(backgroundSelector)) element.inert = isOpen;
      const target = isOpen ? closeButton : openButtons.find((button) => button.checkVisibility());
      target?.focus({ preventScroll: true });
    }
    const closeMenu = () => checkbox.checked && setOpen(false);

    closeButton.addEventListener("click", closeMenu);
    checkbox.addEventListener("change", () => setOpen(checkbox.checked)); // a click on the overlay
    drawer.addEventListener("click", ({ target }) => target.closest("a") && closeMenu());
    addEventListener("keydown", ({ key }) => key === "Escape" && closeMenu());
    addEventListener("pagehide", closeMenu); // the Back button would restore the checkbox
    // In a wider window the drawer is a column, and has no close button.
    addEventListener("resize", () => checkbox.checked && !closeButton.checkVisibility() && closeMenu());
  }

  // Scroll the site menu to the current page. scrollIntoView would move the Tab key's starting point.
  const menu = document.querySelector(".sidebar-scroll");
  const currentPage = menu.querySelector(".current-page");
  if (currentPage) {
    const offset = currentPage.getBoundingClientRect().top - menu.getBoundingClientRect().top;
    menu.scrollTo({ top: offset - menu.clientHeight / 2, behavior: "instant" });
  }

  const header = ".skip-to-content, .mobile-header";
  setUpMenu("Site menu", "__navigation", ".sidebar-drawer", `${header}, .main`);
  setUpMenu("Table of contents", "__toc", ".toc-drawer", `${header}, .sidebar-drawer, .content`);
});
