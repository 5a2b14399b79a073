// Calling a function in a worker, from both ends.

/** In a worker: answer calls to these functions. */
export function serve(functions) {
  self.onmessage = async ({ data: [name, ...values] }) => {
    try {
      self.postMessage({ answer: await functions[name](...values) });
    } catch (error) {
      self.postMessage({ error: { name: error.name, message: error.message } });
    }
  };
}

/**
 * In a page: make a function that calls `name` in a worker of its own, which starts when needed.
 * A new call cuts short one that is still running, and that one then gives null.
 */
export function inWorker(script, name) {
  let [worker, giveUp] = [null, null];

  function stop() {
    worker?.terminate();
    giveUp?.(null);
    [worker, giveUp] = [null, null];
  }

  return (...values) =>
    new Promise((resolve, reject) => {
      if (giveUp) stop();
      giveUp = resolve;
      worker ??= new Worker(script, { type: "module" });
      worker.onmessage = ({ data: { answer, error } }) => {
        giveUp = null;
        if (error) reject(Object.assign(new Error(), error));
        else resolve(answer);
      };
      worker.onerror = () => {
        reject(new Error("A part of this page did not load. Check the connection, and reload."));
        stop();
      };
      worker.postMessage([name, ...values]);
    });
}
