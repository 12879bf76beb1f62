// Set up a page's exercises, its progress line and its downloads.
import { downloadNotebook } from "./download.js";
import { Exercise } from "./exercise.js";

const notebookLink = document.querySelector("[data-notebook]");
const progressLine = document.querySelector("[data-progress]");
const exercises = [];
let downloadedAnswers = {};

function updateProgress() {
  const checkable = exercises.filter((exercise) => !exercise.element.dataset.unavailable);
  const remaining = checkable.filter((exercise) => exercise.currentVerdict?.status !== "passed");
  const others = exercises.filter((exercise) => !checkable.includes(exercise));
  const listNames = (list) => list.map((exercise) => exercise.name).join(", ");
  const sentences = [`${checkable.length - remaining.length} of ${exercises.length} passed in this lesson.`];
  if (remaining.length) sentences.push(`Still to pass: ${listNames(remaining)}.`);
  if (others.length) sentences.push(`To check in the notebook: ${listNames(others)}.`);
  const text = sentences.join(" ");
  if (progressLine && progressLine.textContent !== text) progressLine.textContent = text;
}

async function downloadAnswers({ target }) {
  const warning = target.parentElement.querySelector(".exercise-warning");
  const edited = exercises.filter((exercise) => exercise.isEdited);
  const answers = Object.fromEntries(edited.map(({ name, source }) => [name, source]));
  try {
    await downloadNotebook(notebookLink, answers);
    downloadedAnswers = answers;
    warning.textContent = "";
  } catch (error) {
    warning.textContent = `${error.message} Check your connection, and try again.`;
  }
}

const loadExercises = () => exercises.forEach((exercise) => exercise.loadState());

for (const element of document.querySelectorAll("[data-exercise]")) {
  exercises.push(new Exercise(element, [...exercises], updateProgress));
}
loadExercises();
addEventListener("storage", loadExercises); // another tab changed an answer
addEventListener("pageshow", ({ persisted }) => persisted && loadExercises()); // after Back
addEventListener("beforeunload", (event) => {
  const isAtRisk = (each) => each.isUnsaved && each.isEdited && downloadedAnswers[each.name] !== each.source;
  if (exercises.some(isAtRisk)) event.preventDefault();
});
document.querySelector(".lesson-progress button")?.addEventListener("click", downloadAnswers);
notebookLink.addEventListener("click", (event) => {
  if (location.protocol !== "file:") return;
  event.preventDefault(); // there, a browser ignores the `download` attribute
  downloadNotebook(notebookLink);
});
