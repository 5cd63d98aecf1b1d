package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.ValueCheck;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses values that travel as text and that a type's modifier would round or cut. The server
 * reads each text with and without the modifier, and the two must agree.
 */
final class ModifierCheck implements ValueCheck {
  private static final int TEXTS_PER_QUERY = 16_384;

  private static final String FIRST_CHANGED =
      """
      SELECT given, stored::text FROM unnest(?::text[]) AS given,
        %1$s(textout(given), 0, %2$s) AS stored, %1$s(textout(given), 0, -1) AS exact
      WHERE %3$s LIMIT 1""";

  /** Both readings round a fraction of a microsecond, so that one is looked for in the text. */
  private static final String TIME_CHANGES =
      """
      stored::text <> exact::text
        OR given ~* ':[0-9]+[.][0-9]{6}0*[1-9]|[.][0-9]{6}0*[1-9][0-9]* *(s|$)'""";

  /** All that a time with no modifier can lose. */
  private static final Pattern TOO_FINE = Pattern.compile("\\.[0-9]{7}");

  private final String table;
  private final List<Load.Field> fields;
  private final List<String> suspects;
  private @Nullable List<ModifiedPart> parts;

  private ModifierCheck(String table, List<Load.Field> fields, List<String> suspects) {
    this.table = table;
    this.fields = fields;
    this.suspects = suspects;
  }

  /** A check, if some field is text that the server parses. */
  static Optional<ValueCheck> of(SqlSyntax syntax, Load load) {
    List<String> suspects =
        load.fields().stream().filter(ModifierCheck::isParsed).map(Load.Field::name).toList();
    return suspects.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new ModifierCheck(syntax.literal(syntax.quote(load.table())), load.fields(), suspects));
  }

  private static boolean isParsed(Load.Field field) {
    DataType type = field.binding().type();
    return (type.kind() == DataType.Kind.STRING || type.isJson()) && !BinaryRows.canWrite(field);
  }

  @Override
  public void check(Connection connection, List<Batch> batches) throws SQLException {
    if (parts == null) {
      parts =
          ModifiedPart.of(connection, table).stream()
              .filter(part -> suspects.contains(part.column()))
              .toList();
    }
    for (ModifiedPart part : parts) {
      check(connection, batches, part);
    }
  }

  private void check(Connection connection, List<Batch> batches, ModifiedPart part)
      throws SQLException {
    TextForm form = TextForm.of(DataType.STRING);
    int column = fields.stream().map(Load.Field::name).toList().indexOf(part.column());
    UnaryOperator<String> spelling =
        part.path().isEmpty()
            ? IntervalUnits.of(part.typeName())
            : ArrayText.of(fields.get(column));
    Set<String> texts = new HashSet<>();
    for (Batch batch : batches) {
      ColumnVector values = batch.vector(column);
      for (int row = 0; row < batch.size(); row++) {
        String text = values.isNull(row) ? null : form.print(values, row);
        if (text != null && (part.modifier() >= 0 || TOO_FINE.matcher(text).find())) {
          texts.addAll(part.textsIn(spelling.apply(text)));
        }
        if (texts.size() >= TEXTS_PER_QUERY) {
          compare(connection, part, texts);
          texts.clear();
        }
      }
    }
    if (!texts.isEmpty()) {
      compare(connection, part, texts);
    }
  }

  private static void compare(Connection connection, ModifiedPart part, Set<String> texts)
      throws SQLException {
    String sql = FIRST_CHANGED.formatted(part.input(), part.modifier(), changes(part));
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      query.setArray(1, connection.createArrayOf("text", texts.toArray(String[]::new)));
      try (ResultSet changed = query.executeQuery()) {
        if (changed.next()) {
          throw refusal(
              part,
              "\"%s\" would become \"%s\" in %s"
                  .formatted(changed.getString(1), changed.getString(2), part.typeName()));
        }
      }
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("22")) {
        throw refusal(part, String.valueOf(e.getMessage()).strip());
      }
      throw e;
    }
  }

  /** A number may gain or lose trailing zeros, and a string may be padded. */
  private static String changes(ModifiedPart part) {
    return switch (TypeName.parse(part.typeName()).base()) {
      case "numeric" -> "stored <> exact";
      case "character", "character varying" -> "octet_length(stored) < octet_length(exact)";
      default -> TIME_CHANGES;
    };
  }

  private static ValueException refusal(ModifiedPart part, String why) {
    return new ValueException("column \"" + part.column() + "\": " + why);
  }
}
