// Download the page's notebook, as it is or with the visitor's answers.

/** Load the notebook through a script, since a page on file:// cannot fetch. */
function loadNotebookText(link) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `${link.href}.js`;
    script.onload = () => resolve(script.notebookText);
    script.onerror = () => reject(Error(`${link.getAttribute("href")} did not load.`));
    document.head.append(script);
  });
}

function fillAnswers(notebookText, answers) {
  const notebook = JSON.parse(notebookText);
  for (const cell of notebook.cells.filter((each) => each.cell_type === "code")) {
    const source = [cell.source].flat().join("");
    const name = source.match(/^ru\.check\((\w+)\)\s*$/m)?.[1];
    if (name in answers) cell.source = `${answers[name].trimEnd()}\n\n\nru.check(${name})`.split(/(?<=\n)/);
    // These outputs describe the unanswered lesson.
    if (name in answers || source === "ru.progress()") Object.assign(cell, { outputs: [], execution_count: null });
  }
  return `${JSON.stringify(notebook, null, 1)}\n`;
}

/** `link` points to the notebook. `answers`, if given, maps exercise names to source code. */
export async function downloadNotebook(link, answers) {
  const text = await loadNotebookText(link);
  const blob = new Blob([answers ? fillAnswers(text, answers) : text], { type: "application/x-ipynb+json" });
  const blobLink = document.createElement("a");
  blobLink.href = URL.createObjectURL(blob);
  blobLink.download = link.getAttribute("href");
  blobLink.click();
}
