// The solver as the pages call it.
import { inWorker } from "../workers.js";

const WORKER = new URL("worker.js", import.meta.url);

export const advise = inWorker(WORKER, "advise");
export const plan = inWorker(WORKER, "plan");
