package io.ladle.internal.conceal;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns whose values must not be shown, at one point on the rows' way. What cannot be told
 * apart from such a value is withheld with it.
 */
public final class HiddenColumns {
  static final String MASK = "***";

  private static final String WHERE = " WHERE ";
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]+\"|'[^']+'");
  private static final int MOST_NAMED = 3;

  /** As much of a value as gives it away in a message that cuts it short. */
  private static final int TELLING_LENGTH = 8;

  private final Schema schema;
  private final List<String> names;

  HiddenColumns(Schema schema, List<String> names) {
    this.schema = schema;
    this.names = names;
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public boolean contains(String column) {
    return names.contains(column);
  }

  /** A bad row, as it may be shown. */
  public BadRow hide(BadRow row) {
    if (names.isEmpty()) {
      return row;
    }
    String content =
        row.fields().isEmpty()
            ? "(" + withheld() + ")"
            : row.fields().entrySet().stream()
                .map(field -> isShown(field.getKey()) ? field.getValue() : MASK)
                .collect(Collectors.joining(","));
    return new BadRow(
        row.position(),
        row.column(),
        reason(row),
        content,
        Maps.filterKeys(row.fields(), this::isShown));
  }

  private String reason(BadRow row) {
    String record = Excerpts.quote(row.content());
    if (row.fields().isEmpty() && row.reason().contains(record)) {
      // The fault is in the record's shape. Its parser may quote pieces of it, too.
      return QUOTED
          .matcher(row.reason().replace(record, "the record"))
          .replaceAll(
              quoted -> {
                String text = quoted.group().substring(1, quoted.group().length() - 1);
                return row.content().contains(text) ? MASK : "$0";
              });
    }
    String column = row.column();
    if (isShown(column)) {
      return row.reason();
    }
    int index = column == null ? -1 : schema.names().indexOf(column);
    return (index < 0
            ? "the row does not fit the columns; the details are "
            : "the value is no valid %s, or a transform refuses it; it is "
                .formatted(schema.column(index).type()))
        + withheld();
  }

  /**
   * A text about a split or a row's place, less the values of its SQL's conditions or of its
   * partitions' folders.
   */
  public String hide(String description) {
    int where = description.indexOf(WHERE);
    if (where < 0) {
      return withoutFolders(description);
    }
    String conditions = description.substring(where);
    return names.stream().anyMatch(name -> mentions(conditions, name))
        ? description.substring(0, where) + WHERE + MASK + " (" + withheld() + ")"
        : description;
  }

  private static boolean mentions(String sql, String column) {
    String name = Pattern.quote(column.replaceAll("[\"`\\]]", ""));
    return Pattern.compile("(?<!\\w)" + name + "(?!\\w)")
        .matcher(sql.replaceAll("[\"`\\]]", ""))
        .find();
  }

  private String withoutFolders(String text) {
    String hidden = text;
    for (String name : names) {
      Matcher folder =
          Pattern.compile("(?i)((?<!\\w)" + Pattern.quote(name) + "=)[^/\\n]*").matcher(hidden);
      hidden = folder.replaceAll("$1" + MASK);
    }
    return hidden;
  }

  /**
   * What to throw for the source's failure.
   *
   * @throws LadleException in its place, if another attempt would fail too
   */
  public IOException hide(Exception failure) {
    return hide(failure, message(failure));
  }

  /** The same for the failure of a transform, which may have put any of its input in a message. */
  public IOException hide(Exception failure, Batch input) {
    String message = message(failure);
    boolean tells =
        IntStream.range(0, input.size()).anyMatch(row -> quotes(message, input.fields(row)));
    return hide(failure, tells ? "a transform failed; its message is " + withheld() : message);
  }

  private boolean quotes(String message, Map<String, String> row) {
    return names.stream()
        .map(name -> row.getOrDefault(name, "").replaceAll("^\"|\"$", ""))
        .map(value -> value.substring(0, Math.min(value.length(), TELLING_LENGTH)))
        .anyMatch(value -> !value.isEmpty() && message.contains(value));
  }

  private IOException hide(Exception failure, String message) {
    if (failure instanceof InterruptedIOException stopped) {
      return stopped;
    }
    Throwable cause =
        TransientException.isBehind(failure)
            ? new TransientException(message, traces(failure))
            : traces(failure);
    if (failure instanceof IOException) {
      return new IOException(message, cause);
    }
    throw new LadleException(message, cause);
  }

  private String message(Exception failure) {
    if (!(failure instanceof LadleException || failure instanceof IOException)) {
      return "unexpected %s, whose message is %s; --verbose shows where"
          .formatted(failure.getClass().getName(), withheld());
    }
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof ValueException value
          && value.quotesValue()
          && !isShown(value.column().orElse(null))) {
        int start = Math.max(0, message.indexOf(String.valueOf(value.getMessage())));
        return withoutFolders(message.substring(0, start))
            + "a value does not fit its type (\"types\" can set another); it is "
            + withheld();
      }
      if (cause instanceof SQLException error && isAboutValue(error)) {
        return "the database or its driver refuses a value (SQLSTATE %s); the message is %s"
            .formatted(error.getSQLState(), withheld());
      }
    }
    return withoutFolders(message);
  }

  /** SQL's data exceptions, but for a division by zero, and Connector/J's failed conversions. */
  private static boolean isAboutValue(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return (state.startsWith("22") && !state.equals("22012")) || state.equals("S1009");
  }

  /** The classes and the traces of an exception and its causes, without their messages. */
  private static @Nullable Exception traces(Throwable failure) {
    Exception copy = null;
    for (Throwable link : Lists.reverse(Throwables.getCausalChain(failure))) {
      copy = new Exception(link.getClass().getName(), copy);
      copy.setStackTrace(link.getStackTrace());
    }
    return copy;
  }

  private boolean isShown(@Nullable String column) {
    return column != null && !names.contains(column) && schema.names().contains(column);
  }

  private String withheld() {
    return "not shown, as the job hides "
        + names.stream().limit(MOST_NAMED).collect(Collectors.joining("\", \"", "\"", "\""))
        + (names.size() > MOST_NAMED ? " and more" : "");
  }
}
