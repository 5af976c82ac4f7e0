/** An error from the server, or the lack of an answer. Its message is fit to show a player. */
export class Refusal extends Error {
  /**
   * @param {string} code One of the protocol's codes, or `offline`.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "Refusal";
    this.code = code;
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return ["offline", "unavailable", "rate_limited"].includes(this.code);
  }
}

export const offline = () => new Refusal("offline", "The server cannot be reached just now.");
