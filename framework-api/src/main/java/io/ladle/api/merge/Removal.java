package io.ladle.api.merge;

/** What a merge does about the stored rows that its source no longer has. */
public enum Removal {
  /** They stay, and the source may give no delete. */
  NONE,
  /** Those for which it gives a delete are left out. */
  DELETE,
  /** As {@link #DELETE}, but the job stops at one that may lie outside the source's filter. */
  DELETE_INSIDE,
  /** Those whose keys it lacks are left out, and the job stops likewise. */
  DROP_LACKING_INSIDE;

  /**
   * Whether a stored row may go only if it lies within the source's filter.
   *
   * @param deleted whether the source gives a delete for its key
   * @param lacking whether it gives nothing for its key
   */
  public boolean doubts(boolean deleted, boolean lacking) {
    return this == DELETE_INSIDE ? deleted : this == DROP_LACKING_INSIDE && lacking;
  }
}
