package io.ladle.api.format;

import io.ladle.api.option.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Makes one file of several of a format, without decoding their rows. */
public interface FileJoiner {

  /** The keys with which a file is written that follows another, such as with no header. */
  default Options following(Options options) {
    return options;
  }

  /**
   * Checks that rows can be added to a file which any program may have written.
   *
   * @param model a file with no rows, written with the job's columns and keys
   * @throws io.ladle.api.LadleException that says how the file differs; the caller names it
   */
  void checkStored(InputFile stored, InputFile model) throws IOException;

  /**
   * Writes the rows of some files in turn, and flushes the stream.
   *
   * @param files any file that passes the check, and then those that were written to follow
   */
  void join(List<InputFile> files, OutputStream out) throws IOException;
}
