package io.ladle.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.ladle.api.folder.FolderPartition;
import java.net.URLDecoder;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive's names for the folders of a partitioned table: {@code column=value}, both escaped. */
public final class Partitions {

  /** How a folder spells NULL. */
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Hive's own, and those that Windows or Hadoop's paths do not take. */
  private static final String ESCAPED = "\"#%'*/:=?\\{[]^}<>|";

  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

  private Partitions() {}

  public static boolean isFolder(String name) {
    return name.indexOf('=') > 0 && !Locations.isHidden(name);
  }

  /** The name of the folder of one column's value. */
  public static String folder(String column, @Nullable String value) {
    String spelt = value == null ? NULL : escape(value, readsAsNull(value));
    return escape(column) + "=" + spelt;
  }

  /** DuckDB takes the word null for NULL, too. */
  private static boolean readsAsNull(String value) {
    return value.equals(NULL) || value.equalsIgnoreCase("null");
  }

  /** Any text as the name of a visible entry. */
  public static String escape(String text) {
    return escape(text, Locations.isHidden(text));
  }

  private static String escape(String text, boolean first) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == 0x7f || ESCAPED.indexOf(c) >= 0 || (first && i == 0)) {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  /** The columns that the folders in a file's relative path name, with their spelt values. */
  public static Map<String, String> of(String relativePath) {
    Map<String, String> values = new LinkedHashMap<>();
    List<String> names = Splitter.on('/').splitToList(relativePath);
    for (String name : names.subList(0, names.size() - 1)) {
      if (isFolder(name)) {
        int sign = name.indexOf('=');
        values.put(unescape(name.substring(0, sign)), name.substring(sign + 1));
      }
    }
    return values;
  }

  /** The partitions in which files lie, given their relative paths. */
  public static List<FolderPartition> holding(Collection<String> files) {
    Map<String, Set<String>> runs = new TreeMap<>();
    for (String file : files) {
      String folder = Locations.folderOf(file);
      runs.computeIfAbsent(folder, first -> new HashSet<>())
          .add(DataFolder.runOf(file.substring(folder.length())).orElse(""));
    }
    return runs.entrySet().stream()
        .map(
            folder -> {
              Map<String, String> levels = of(folder.getKey());
              return new FolderPartition(
                  folder.getKey().replaceFirst("/$", ""),
                  List.copyOf(levels.keySet()),
                  levels.values().stream().map(Partitions::value).toList(),
                  folder.getValue());
            })
        .toList();
  }

  /** The text that a folder's spelt value stands for, or nothing for NULL. */
  public static Optional<String> value(String spelt) {
    return spelt.equals(NULL) ? Optional.empty() : Optional.of(unescape(spelt));
  }

  public static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
