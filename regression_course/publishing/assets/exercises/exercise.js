// One exercise on the page: its editor, its buttons and its messages.
import { checkAnswer, startWorker } from "./checker.js";
import { fitRows, replaceText, setUpEditor } from "./editor.js";
import { isUnsaved, readValue, writeValue } from "./storage.js";

const FILE_PROTOCOL_MESSAGE = `To check answers, serve this site
A browser does not run Python in a page opened from a file. In the course's directory, type \
\`python3 run.py build --site --serve\`. If you have only the site, type \
\`python3 -m http.server --bind 127.0.0.1\` in its directory. Then open the address that it prints.`;
const UNSAVED_MESSAGE = `This answer is not saved, because the browser's storage is blocked or full. \
Before you leave, press "Download this lesson with your answers" at the end of the lesson.`;

function createElement(tagName, text) {
  return Object.assign(document.createElement(tagName), { textContent: text });
}

/** Render a title line and a body in which backticks mark code. No text is parsed as HTML. */
function renderMessage(text, status = "note") {
  const [title, ...lines] = text.split("\n");
  const message = Object.assign(document.createElement("div"), { className: "exercise-message" });
  message.dataset.status = status;
  message.append(createElement("b", title));
  // `split` returns plain text, then each of the two groups, in turn.
  const parts = lines.join("\n").split(/\n?```\n(.*?)\n?```\n?|`([^`\n]+)`/s);
  for (const [index, part] of parts.entries()) {
    if (part) message.append(createElement(["span", "pre", "code"][index % 3], part));
  }
  return message;
}

export class Exercise {
  #isChecking = false;
  #isCheckQueued = false;

  /** `onChange` is called when the answer or its verdict changes. */
  constructor(element, earlierExercises, onChange) {
    Object.assign(this, { element, earlierExercises, onChange });
    this.name = element.dataset.exercise;
    this.editor = element.querySelector("textarea");
    this.statusElement = element.querySelector("[role=status]");
    this.buttons = element.querySelector(".exercise-buttons").children;
    this.unavailableMessage =
      element.dataset.unavailable ?? (location.protocol === "file:" ? FILE_PROTOCOL_MESSAGE : null);

    setUpEditor(this.editor, this.buttons.check);
    this.editor.addEventListener("input", () => {
      writeValue(`${this.name}:answer`, this.editor.value);
      this.#updateState();
    });
    // Python loads while the visitor types.
    if (!this.unavailableMessage) this.editor.addEventListener("input", startWorker, { once: true });
    this.buttons.check.addEventListener("click", () => this.#checkAnswer());
    this.buttons.hint.addEventListener("click", () => this.#showHint());
    this.buttons.reset.addEventListener("click", () => this.#replaceAnswer(this.editor.defaultValue));
    this.buttons.restore.addEventListener("click", () => this.#replaceAnswer(this.#backup));
  }

  /** The answer, without the `ru.check` line of a cell that was pasted whole. */
  get source() {
    return this.editor.value.replace(new RegExp(`^ru\\.check\\(${this.name}\\) *$`, "gm"), "");
  }

  get isEdited() {
    return this.editor.value !== this.editor.defaultValue;
  }

  get isUnsaved() {
    return isUnsaved(`${this.name}:answer`);
  }

  /** The last verdict, if it is about the present answer. */
  get currentVerdict() {
    return this.#verdict?.source === this.source ? this.#verdict : null;
  }

  get #verdict() {
    return readValue(`${this.name}:verdict`);
  }

  get #backup() {
    return readValue(`${this.name}:backup`);
  }

  /** Show what is stored, which another tab may have changed. */
  loadState() {
    const answer = readValue(`${this.name}:answer`) ?? this.editor.value;
    if (answer !== this.editor.value) this.editor.value = answer;
    fitRows(this.editor);
    if (!this.#isChecking) this.#showVerdict();
    this.#updateState();
  }

  #updateState() {
    const isStale = Boolean(this.#verdict) && !this.currentVerdict;
    this.statusElement.classList.toggle("is-stale", isStale && !this.#isChecking && !this.unavailableMessage);
    this.buttons.restore.hidden = !this.#backup || this.#backup === this.editor.value;
    const warning = this.element.querySelector(".exercise-warning");
    const text = this.isUnsaved ? UNSAVED_MESSAGE : "";
    if (warning.textContent !== text) warning.textContent = text; // each change is announced
    this.onChange();
  }

  #showVerdict() {
    const verdict = this.unavailableMessage ? { text: this.unavailableMessage } : this.#verdict;
    this.statusElement.replaceChildren(
      ...(verdict?.output ? [createElement("pre", verdict.output)] : []),
      ...(verdict ? [renderMessage(verdict.text, verdict.status)] : []),
    );
  }

  /** Show the download's progress, or with null, that the code is running. */
  #showProgress(fraction) {
    if (fraction === null) return this.statusElement.replaceChildren(renderMessage("Checking…"));
    if (!this.statusElement.querySelector("progress")) {
      const message = renderMessage("Loading Python…");
      message.append(Object.assign(document.createElement("progress"), { ariaLabel: "Loading Python" }));
      this.statusElement.replaceChildren(message);
    }
    // Without a value the bar is indeterminate, which suits the start-up after the download.
    if (fraction < 1) this.statusElement.querySelector("progress").value = fraction;
    else this.statusElement.querySelector("progress").removeAttribute("value");
  }

  async #checkAnswer() {
    if (this.unavailableMessage) return this.#showVerdict();
    this.#isCheckQueued = this.#isChecking;
    if (this.#isChecking) return;
    this.#isChecking = true;
    this.#updateState();
    this.#showProgress(null);
    const { name, source } = this;
    const earlierAnswers = Object.fromEntries(this.earlierExercises.map((each) => [each.name, each.source]));
    const verdict = await checkAnswer(name, source, earlierAnswers, (fraction) => this.#showProgress(fraction));
    this.#isChecking = false;
    if (this.#isCheckQueued && source !== this.source) return this.#checkAnswer();
    if (verdict.isLoadFailure) return this.statusElement.replaceChildren(renderMessage(verdict.text, "error"));
    writeValue(`${name}:verdict`, { ...verdict, source });
    this.#showVerdict();
    this.#updateState();
  }

  #showHint() {
    const hints = JSON.parse(this.element.dataset.hints);
    const container = this.element.querySelector(".exercise-hints");
    const index = container.childElementCount;
    if (index < hints.length) {
      container.append(renderMessage(`Hint ${index + 1} of ${hints.length}\n${hints[index]}`));
    } else if (index === hints.length) {
      container.append(renderMessage("No more hints\nLast resort: open the solution below."));
    }
  }

  /** The answer that is replaced becomes the backup, which "Restore my answer" brings back. */
  #replaceAnswer(text) {
    if (this.isEdited) writeValue(`${this.name}:backup`, this.editor.value);
    replaceText(this.editor, text);
  }
}
