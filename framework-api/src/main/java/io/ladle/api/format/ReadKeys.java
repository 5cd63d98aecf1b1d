package io.ladle.api.format;

import io.ladle.api.option.Option;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;

/** The keys that both the file source and a format understand. */
public final class ReadKeys {
  /** A format that takes this key is text, whose files may differ in their columns. */
  public static final Option<String> ENCODING =
      Option.text(
              "encoding",
              "The character set of the files, such as windows-1252 or UTF-16. Bytes that it"
                  + " does not have are an error.")
          .where(ReadKeys::isCharset, "a character set, such as UTF-8, windows-1252 or UTF-16")
          .orElse("UTF-8");

  /** The file source declares this one, for every format. */
  public static final Option<List<String>> COLUMNS =
      Option.textList(
              "columns", "The columns to read; for files with no header, the names of all fields.")
          .where(names -> Set.copyOf(names).size() == names.size(), "each name once");

  /** No job sets these two. The file source says that no manifest of Ladle's describes a file. */
  public static final Option<Boolean> FOREIGN =
      Option.flag("foreign", "Whether another program wrote the file.").orElse(false);

  /** And it says that such a file's rows replace stored ones. */
  public static final Option<Boolean> REPLACING =
      Option.flag("replacing", "Whether the sink matches rows by a key.").orElse(false);

  /** What a value that a record leaves out does to a stored row. */
  public enum Absent {
    NULL,
    UNCHANGED
  }

  /** The key of a format whose records may leave values out. */
  public static final Option<Absent> ABSENT =
      Option.choice(
          "absent",
          "In an upsert, update or merge, whether a key that a line lacks sets the stored"
              + " value to NULL, or leaves it unchanged.",
          Absent.class);

  private ReadKeys() {}

  private static boolean isCharset(String name) {
    try {
      return Charset.isSupported(name);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
