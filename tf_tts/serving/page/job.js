// Work that can be given up. Starting a job again gives up its last run.
import { clearError, report, showError } from "./notices.js";

export class Job {
  #controller = null;

  get running() {
    return this.#controller !== null;
  }

  // `work` takes an AbortSignal. Its error is shown, unless it was given up.
  async run(work) {
    this.cancel();
    clearError();
    const controller = (this.#controller = new AbortController());
    try {
      await work(controller.signal);
    } catch (error) {
      if (controller.signal.aborted) return;
      report("");
      showError(error);
    } finally {
      if (this.#controller === controller) this.#controller = null;
    }
  }

  cancel() {
    this.#controller?.abort();
    this.#controller = null;
  }
}
