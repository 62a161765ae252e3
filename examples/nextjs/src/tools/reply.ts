/** @answer */
export interface Reply {
  /** One or two sentences for the user. */
  message: string;
  /** The booking that was just made, if any. */
  booking?: { room: string; startsAt: Date; endsAt: Date };
}
