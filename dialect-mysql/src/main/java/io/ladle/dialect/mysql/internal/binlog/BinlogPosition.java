package io.ladle.dialect.mysql.internal.binlog;

/**
 * A place between two transactions of a binlog.
 *
 * @param origin which server began the file, and when. A log that was reset, or is another
 *     server's, has files of the same names
 */
record BinlogPosition(String file, long offset, String origin) {
  /** Where a file's first event lies. */
  static final long START = 4;

  static BinlogPosition parse(String text) {
    int origin = text.lastIndexOf('@');
    int offset = text.lastIndexOf(':', origin);
    return new BinlogPosition(
        text.substring(0, offset),
        Long.parseLong(text, offset + 1, origin, 10),
        text.substring(origin + 1));
  }

  /** Files are numbered, and a number may outgrow its zeros. */
  boolean isBefore(BinlogPosition other) {
    int files =
        file.length() == other.file.length()
            ? file.compareTo(other.file)
            : file.length() - other.file.length();
    return files < 0 || (files == 0 && offset < other.offset);
  }

  @Override
  public String toString() {
    return file + ":" + offset + "@" + origin;
  }
}
