package io.ladle.api.merge;

/** What a merge does about the stored rows that its source no longer has. */
public enum Removal {
  /** They stay, and the source may give no delete. */
  NONE,
  /** Those for which it gives a delete are left out. */
  DELETE,
  /** The job stops if it gives a delete for one. */
  REFUSE_DELETED,
  /** The job stops if it lacks the key of one. */
  REFUSE_LACKING;

  /**
   * Whether a stored row stops the job.
   *
   * @param deleted whether the source gives a delete for its key
   * @param lacking whether it gives nothing for its key
   */
  public boolean refuses(boolean deleted, boolean lacking) {
    return this == REFUSE_DELETED ? deleted : this == REFUSE_LACKING && lacking;
  }
}
