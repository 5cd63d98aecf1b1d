package io.ladle.internal.file.sink;

import io.ladle.api.merge.Removal;
import io.ladle.api.option.Options;
import java.util.Objects;

/**
 * What a run may do to the folder that it finds, beyond what its mode says.
 *
 * @param replace what an overwrite replaces
 * @param presumed whether neither the job nor its source says so; then no partition may be lost
 * @param deletesOthers whether visible entries that are not data go with the data
 * @param forgetsDamage whether the manifest stops listing files that are missing or changed
 * @param amongMany whether the folder is one of a job's many tables
 * @param secluded whether the stored files are closed to others, so that staged ones must be too
 * @param refreshes whether a merge replaces the stored rows, and reads none of them
 * @param removal what a merge does about the stored rows that the source no longer has
 */
public record Terms(
    OverwriteScope replace,
    boolean presumed,
    boolean deletesOthers,
    boolean forgetsDamage,
    boolean amongMany,
    boolean secluded,
    boolean refreshes,
    Removal removal) {
  public Terms {
    // A state folder may hold a plan that was stored without it.
    removal = Objects.requireNonNullElse(removal, Removal.NONE);
  }

  static final Terms PLAIN =
      new Terms(OverwriteScope.ALL, false, false, false, false, false, false, Removal.NONE);

  /** Those that a job's keys give, before its target has been looked at. */
  static Terms of(Options options) {
    return new Terms(
        options.find(FileSinkKeys.REPLACE).orElse(OverwriteScope.ALL),
        false,
        options.get(FileSinkKeys.DELETE_OTHER_FILES),
        false,
        options.get(FileSinkKeys.AMONG_MANY),
        false,
        options.get(FileSinkKeys.REFRESH),
        Removal.NONE);
  }
}
