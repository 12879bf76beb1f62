// Send answers to the worker, one at a time, and replace the worker if an answer hangs it.

// The checker stops a Python loop itself after 4 seconds. This timeout is for code that it cannot
// interrupt, such as one long call into C.
const STEP_TIMEOUT_SECONDS = 8;

let worker = null;
let loadedFraction = 0; // null once the worker has run an answer
let handleMessage = null; // of the request that is running
let lastRequest = Promise.resolve();
const terminatedSources = new Set();

export function startWorker() {
  if (worker) return;
  worker = new Worker("runtime/worker.js", { type: "module" });
  loadedFraction = 0;
  const dispatchMessage = (message) => {
    loadedFraction = message.fraction ?? null;
    if (message.type === "failure") stopWorker(); // the next check starts a new one
    handleMessage?.(message);
  };
  worker.onmessage = ({ data }) => dispatchMessage(data);
  worker.onerror = ({ message }) =>
    dispatchMessage({ type: "failure", reason: message ?? "The worker's scripts did not load." });
}

function stopWorker() {
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  worker = null;
}

/** Resolve to the last message: a result, a failure or a timeout, with the answer that was running. */
function sendRequest(request, onProgress) {
  const { promise, resolve } = Promise.withResolvers();
  let timer, runningName;
  handleMessage = (message) => {
    if (message.type === "progress") return onProgress(message.fraction);
    clearTimeout(timer);
    if (message.type === "step") {
      if (!runningName) onProgress(null);
      runningName = message.name;
      timer = setTimeout(handleMessage, STEP_TIMEOUT_SECONDS * 1000, { type: "timeout" });
    } else {
      if (message.type === "timeout") stopWorker();
      handleMessage = null;
      resolve({ ...message, runningName });
    }
  };
  startWorker();
  onProgress(loadedFraction);
  worker.postMessage(request);
  return promise;
}

async function runCheck(name, source, allEarlierAnswers, onProgress) {
  // The checker uses the reference solution in place of an earlier answer that is left out.
  const earlierAnswers = Object.fromEntries(
    Object.entries(allEarlierAnswers).filter(([, answer]) => !terminatedSources.has(answer)),
  );
  const reply = await sendRequest({ name, source, earlierAnswers }, onProgress);
  if (reply.type === "result") {
    terminatedSources.delete(source);
    return reply.result;
  }
  if (!reply.runningName) {
    const advice = "Check your connection, and press Check again.";
    return { isLoadFailure: true, text: `Python did not load\n${advice}\n${reply.reason}` };
  }
  terminatedSources.add(earlierAnswers[reply.runningName] ?? source);
  startWorker();
  if (reply.runningName in earlierAnswers) return runCheck(name, source, earlierAnswers, onProgress);
  const explanation =
    reply.type === "timeout"
      ? `It did not finish in ${STEP_TIMEOUT_SECONDS} seconds, so it was stopped. Look for an endless loop, or a huge calculation.`
      : `It crashed Python, which has been restarted.\n${reply.reason}`;
  return { status: "error", text: `✗ Error: ${name}\n${explanation}` };
}

/** `onProgress` receives the fraction of the runtime that has loaded, then null as the code starts. */
export function checkAnswer(name, source, earlierAnswers, onProgress) {
  lastRequest = lastRequest
    .then(() => runCheck(name, source, earlierAnswers, onProgress))
    .catch((error) => ({ isLoadFailure: true, text: `This browser could not start Python\n${error}` }));
  return lastRequest;
}
