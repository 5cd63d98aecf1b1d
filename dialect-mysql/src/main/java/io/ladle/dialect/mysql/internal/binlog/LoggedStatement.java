package io.ladle.dialect.mysql.internal.binlog;

import io.ladle.api.dialect.TableName;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement that the log has as text, and what it may have done to the rows of a table. */
final class LoggedStatement {
  private static final Pattern COMMENTS =
      Pattern.compile("(?s)/\\*(?!M?!).*?\\*/|/\\*M?!\\d*|\\*/|(?:#|--\\s)[^\\n]*");
  private static final Pattern LEADING = Pattern.compile("(?:\\s|" + COMMENTS.pattern() + ")*+");
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)$|(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|XA|GRANT|REVOKE|ANALYZE|OPTIMIZE|FLUSH|INSTALL|UNINSTALL"
              + "|SET\\s+(PASSWORD|DEFAULT)|CREATE(?!\\s+OR\\b))\\b");
  private static final Pattern OF_DATABASE =
      Pattern.compile("(?i)(DROP|CREATE\\s+OR\\s+REPLACE)\\s+(DATABASE|SCHEMA)\\b");
  private static final Pattern DEFINES =
      Pattern.compile("(?i)(ALTER|CREATE|DROP|RENAME|TRUNCATE|REPAIR)\\b");
  private static final Pattern XA = Pattern.compile("(?is)XA (END|COMMIT) (X'.*?,\\d+).*");

  private final String text;

  LoggedStatement(String sql) {
    Matcher leading = LEADING.matcher(sql);
    text = leading.lookingAt() ? sql.substring(leading.end()) : sql;
  }

  boolean isHarmless() {
    return HARMLESS.matcher(text).lookingAt();
  }

  /** Whether it may have changed a table. One that writes rows may reach any, as by a trigger. */
  boolean mayChange(TableName table) {
    if (isHarmless()) {
      return false;
    }
    if (!DEFINES.matcher(text).lookingAt()) {
      return true;
    }
    String name =
        OF_DATABASE.matcher(text).lookingAt()
            ? Objects.requireNonNull(table.schema())
            : table.name();
    // The text is in its client's character set, and doubles the quotes in a name.
    return !name.matches("[ -~&&[^`\"]]+")
        ? !text.matches("(?s)[\\x00-\\x7F&&[^\"]]*") || text.contains("``")
        : Pattern.compile("(?i)(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])")
            .matcher(text)
            .find();
  }

  /** The id of the XA transaction that it ends the work of, or commits. */
  Optional<String> xa(String verb) {
    Matcher parts = XA.matcher(text);
    return parts.matches() && parts.group(1).equalsIgnoreCase(verb)
        ? Optional.of(parts.group(2))
        : Optional.empty();
  }
}
