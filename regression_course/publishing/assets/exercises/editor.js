// Make a textarea edit Python: indentation, Shift+Enter, and Esc to leave it.

const INDENT = "    ";
const MIN_ROW_COUNT = 6;
const MAX_ROW_COUNT = 30;
// A phone's keyboard may substitute these, whatever the textarea's attributes say.
const PLAIN_PUNCTUATION = { "‘": "'", "’": "'", "“": '"', "”": '"' };

/** Replace a range. Unlike an assignment to `value`, `execCommand` keeps the undo history. */
export function replaceText(textarea, text, start = 0, end = textarea.value.length) {
  textarea.focus();
  textarea.setSelectionRange(start, end);
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}

export function fitRows(textarea) {
  const lineCount = textarea.value.split("\n").length;
  textarea.rows = Math.min(Math.max(lineCount + 1, MIN_ROW_COUNT), MAX_ROW_COUNT);
}

const findLineStart = (text, index) => text.slice(0, index).lastIndexOf("\n") + 1;

function changeIndentation(textarea, isDedent) {
  const { value, selectionStart: start, selectionEnd: end } = textarea;
  if (start === end && !isDedent) return replaceText(textarea, INDENT, start, end);
  const blockStart = findLineStart(value, start);
  // A selection that ends at the start of a line does not include that line.
  const blockEnd = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
  const block = value.slice(blockStart, blockEnd);
  const changed = isDedent ? block.replace(/^( {1,4}|\t)/gm, "") : block.replace(/^(?=.)/gm, INDENT);
  if (changed === block) return;
  replaceText(textarea, changed, blockStart, blockEnd);
  const newEnd = Math.max(blockStart, end + changed.length - block.length);
  textarea.setSelectionRange(start === end ? newEnd : blockStart, newEnd);
}

function insertLineBreak(textarea) {
  const { value, selectionStart: start, selectionEnd: end } = textarea;
  const line = value.slice(findLineStart(value, start), start);
  const indentation = line.match(/^\s*/)[0] + (/^[^#]*:\s*(#.*)?$/.test(line) ? INDENT : "");
  replaceText(textarea, `\n${indentation}`, start, end);
}

/** Esc moves the focus to `checkButton`, and Shift+Enter clicks it. */
export function setUpEditor(textarea, checkButton) {
  textarea.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    if (isComposing || altKey) return;
    if (key === "Escape") checkButton.focus();
    else if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) checkButton.click();
    else if (key === "Enter") insertLineBreak(textarea);
    else if (key === "Tab" && !ctrlKey && !metaKey && !textarea.dataset.isPassingThrough) {
      changeIndentation(textarea, shiftKey);
    } else return;
    event.preventDefault();
    event.stopPropagation(); // Sphinx has shortcuts of its own
  });
  textarea.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertText" || !Object.hasOwn(PLAIN_PUNCTUATION, event.data)) return;
    event.preventDefault();
    replaceText(textarea, PLAIN_PUNCTUATION[event.data], textarea.selectionStart, textarea.selectionEnd);
  });
  textarea.addEventListener("input", () => fitRows(textarea));

  // Esc leads forwards only. So that Shift+Tab can move up the page, an editor that it has just
  // reached does not capture Tab until another key or the pointer is used.
  checkButton.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Tab" && shiftKey) textarea.dataset.isPassingThrough = "true";
  });
  for (const type of ["keydown", "pointerdown", "input", "blur"]) {
    textarea.addEventListener(type, ({ key }) => {
      if (key !== "Tab" && key !== "Shift") delete textarea.dataset.isPassingThrough;
    });
  }
}
