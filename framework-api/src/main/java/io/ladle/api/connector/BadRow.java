package io.ladle.api.connector;

import io.ladle.api.data.Batch;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that cannot be read, converted or stored.
 *
 * @param position its {@linkplain io.ladle.api.data.Batch#position position} in its split
 * @param column the column at fault, if that is known
 * @param reason what is wrong, with the value of that column and of no other, and the likely fix
 * @param content the row as text: as it was read, or else {@linkplain io.ladle.api.data.Batch#text
 *     its values}
 * @param fields the {@linkplain Batch#fields parts} of that text by column, or none
 */
public record BadRow(
    long position,
    @Nullable String column,
    String reason,
    String content,
    Map<String, String> fields) {

  public BadRow {
    fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
  }

  /** A row that is known only as text, none of which is shown if the job conceals a column. */
  public BadRow(long position, @Nullable String column, String reason, String content) {
    this(position, column, reason, content, Map.of());
  }

  /** A row of a batch. If the job conceals some of its columns, the others are still shown. */
  public static BadRow of(Batch batch, int row, @Nullable String column, String reason) {
    return new BadRow(batch.position(row), column, reason, batch.text(row), batch.fields(row));
  }

  /** This row, at another position. */
  public BadRow at(long other) {
    return new BadRow(other, column, reason, content, fields);
  }

  /** This row, for another reason. */
  public BadRow because(String other) {
    return new BadRow(position, column, other, content, fields);
  }
}
