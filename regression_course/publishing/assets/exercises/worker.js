// Run the course's checker on Pyodide. checker.js starts this worker, and terminates it if it hangs.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const fetchFromServer = fetch;
const scopes = new Map();

async function fetchFile(name) {
  const response = await fetchFromServer(new URL(name, import.meta.url));
  if (!response.ok) throw Error(`${name}: HTTP status ${response.status}`);
  return response;
}

/** Download the large files in parallel, report the progress, and return their blobs by name. */
async function downloadFiles() {
  const sizes = await (await fetchFile("sizes.json")).json();
  const totalBytes = Object.values(sizes).reduce((sum, size) => sum + size);
  let loadedBytes = 0;
  const entries = Object.keys(sizes).map(async (name) => {
    const counter = new TransformStream({
      transform(chunk, controller) {
        loadedBytes += chunk.length;
        postMessage({ type: "progress", fraction: loadedBytes / totalBytes });
        controller.enqueue(chunk);
      },
    });
    const { body } = await fetchFile(name);
    const headers = name.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
    return [name, await new Response(body.pipeThrough(counter), { headers }).blob()];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function loadChecker() {
  const files = await downloadFiles();
  // Pyodide fetches its own files. Give it these copies, whatever MIME type the server chose.
  globalThis.fetch = async (url) => new Response(files[String(url).split("/").at(-1)]);
  const indexURL = new URL(".", import.meta.url).href;
  const pyodide = await loadPyodide({ indexURL, createPyodideModule });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(await files["packages.zip"].arrayBuffer(), "zip", { extractDir });
  // These imports are slow, so they must not count towards an answer's timeout.
  pyodide.pyimport("regression_utils");
  pyodide.pyimport("regression_course.exercises.registry").load_exercises();
  return pyodide.pyimport("regression_course.exercises.browser").handle_request;
}

const reportFailure = (error) => postMessage({ type: "failure", reason: String(error) });
const reportStep = (name) => postMessage({ type: "step", name });
const checker = loadChecker();
checker.catch(reportFailure);
// Pyodide reports an invalid WebAssembly file only on the console, and would never finish loading.
const instantiateStreaming = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...parameters) => {
  const instance = instantiateStreaming(...parameters);
  instance.catch(reportFailure);
  return instance;
};

addEventListener("message", async ({ data: request }) => {
  try {
    const handleRequest = await checker;
    const { name } = request;
    if (!scopes.has(name)) scopes.set(name, await (await fetchFile(`${name}.json`)).text());
    const result = handleRequest(JSON.stringify(request), scopes.get(name), reportStep);
    postMessage({ type: "result", result: JSON.parse(result) });
  } catch (error) {
    reportFailure(error);
  }
});
