package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A column, or a place inside its values, whose type rounds or cuts: by its modifier, or to the
 * microsecond.
 *
 * @param path the steps to it: {@link #ELEMENTS}, {@link #BOUNDS}, or the index of a field
 * @param typeName its type with the modifier, as {@code format_type} spells it
 * @param input the type's input function
 * @param modifier the modifier, as that function takes it
 */
record ModifiedPart(
    String column, List<Integer> path, String typeName, String input, int modifier) {
  private static final int ELEMENTS = -1;
  private static final int BOUNDS = -2;

  /**
   * Bit strings are left out, since the server refuses those that do not fit. Servers before 14
   * have no {@code rngmultitypid}, which is why it is read through JSON.
   */
  private static final String PARTS =
      """
      WITH RECURSIVE part(name, path, type, modifier) AS (
        SELECT attname, '{}'::int[], atttypid, atttypmod FROM pg_attribute
        WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT p.name, p.path || inside.step, inside.type, inside.modifier
        FROM part p JOIN pg_type t ON t.oid = p.type, LATERAL (
          SELECT '{}'::int[], t.typbasetype, t.typtypmod WHERE t.typtype = 'd'
          UNION ALL SELECT ARRAY[%s], t.typelem, p.modifier
            WHERE t.typinput = 'pg_catalog.array_in'::regproc
          UNION ALL SELECT ARRAY[%s], r.rngsubtype, -1 FROM pg_range r
            WHERE t.typtype IN ('r', 'm')
              AND t.oid IN (r.rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid)
          UNION ALL SELECT ARRAY[row_number() OVER (ORDER BY attnum)::int - 1], atttypid, atttypmod
            FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped
        ) AS inside(step, type, modifier))
      SELECT p.name, p.path, format_type(p.type, p.modifier), t.typinput::text, p.modifier
      FROM part p JOIN pg_type t ON t.oid = p.type
      WHERE p.modifier >= 0 AND p.type = ANY ('{numeric,varchar,bpchar}'::regtype[])
        OR p.type = ANY ('{time,timetz,timestamp,timestamptz,interval}'::regtype[])""";

  /**
   * All that a table has, beneath any domains, arrays, ranges and composites.
   *
   * @param table an SQL literal of its quoted name
   */
  static List<ModifiedPart> of(Connection connection, String table) throws SQLException {
    return Sql.rows(
        connection,
        PARTS.formatted(table, ELEMENTS, BOUNDS),
        row ->
            new ModifiedPart(
                row.getString(1),
                List.of((Integer[]) row.getArray(2).getArray()),
                row.getString(3),
                row.getString(4),
                row.getInt(5)));
  }

  /** The texts at this place in one of the column's values. */
  List<String> textsIn(String value) {
    List<String> texts = List.of(value);
    for (int step : path) {
      texts = texts.stream().flatMap(text -> inside(text, step).stream()).toList();
    }
    return texts;
  }

  private static List<String> inside(String text, int step) {
    return switch (step) {
      case ELEMENTS -> NestedText.elements(text);
      case BOUNDS -> NestedText.bounds(text);
      default -> NestedText.field(text, step);
    };
  }
}
