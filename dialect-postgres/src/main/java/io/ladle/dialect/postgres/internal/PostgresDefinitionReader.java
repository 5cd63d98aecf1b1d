package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.dialect.TableDefinition.Attributes;
import io.ladle.api.dialect.TableDefinition.Check;
import io.ladle.api.dialect.TableDefinition.Default;
import io.ladle.api.dialect.TableDefinition.Identity;
import io.ladle.api.dialect.TableDefinition.Index;
import io.ladle.api.dialect.TableDefinition.Meaning;
import io.ladle.api.dialect.TableDefinition.Part;
import io.ladle.api.dialect.TableDefinition.Reference;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads one table's definition from the catalogue. Columns that older servers lack are read through
 * JSON.
 */
record PostgresDefinitionReader(SqlSyntax syntax, Connection connection, TableName table) {

  /** A sequence is a column's counter if it owns it, or if no other column draws from it. */
  private static final String COLUMNS =
      """
      SELECT a.attname,
        CASE WHEN coalesce(to_jsonb(a) ->> 'attgenerated', '') = '' THEN e.sql END,
        coalesce(col_description(a.attrelid, a.attnum), ''),
        coalesce((SELECT format('COLLATE %%I.%%I', n.nspname, k.collname)
          FROM pg_collation k JOIN pg_namespace n ON n.oid = k.collnamespace
          WHERE k.oid = a.attcollation AND k.collname <> 'default'), ''),
        s.seqincrement,
        greatest(s.seqmin, least(s.seqmax, coalesce(
          CASE WHEN has_sequence_privilege(s.seqrelid, 'USAGE, SELECT')
            THEN pg_sequence_last_value(s.seqrelid)::numeric + s.seqincrement END, s.seqstart))),
        a.attidentity = 'a'
      FROM pg_attribute a
        LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
        CROSS JOIN pg_get_expr(d.adbin, d.adrelid) AS e(sql)
        LEFT JOIN pg_sequence s ON CASE WHEN a.attidentity <> ''
          THEN s.seqrelid = pg_get_serial_sequence(a.attrelid::regclass::text, a.attname)::regclass
          ELSE e.sql = format('nextval(%%L::regclass)', s.seqrelid::regclass) AND NOT EXISTS (
            SELECT FROM pg_depend JOIN pg_attrdef other ON other.oid = objid
              JOIN pg_class c ON c.oid = other.adrelid
            WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass
              AND refobjid = s.seqrelid AND objid <> d.oid AND NOT c.relispartition) END
      WHERE a.attrelid = %s AND a.attnum > 0 AND NOT a.attisdropped
      ORDER BY a.attnum""";

  private static final String INDEXES =
      """
      SELECT c.relname, i.indisunique, k.oid IS NOT NULL,
        coalesce(pg_get_constraintdef(k.oid), pg_get_indexdef(i.indexrelid)),
        m.amname IN ('btree', 'hash') AND i.indpred IS NULL AND i.indexprs IS NULL
          AND to_jsonb(i) ->> 'indnullsnotdistinct' IS DISTINCT FROM 'true',
        ARRAY(SELECT a.attname::text
          FROM generate_series(0, array_length(i.indclass, 1) - 1) AS place
            JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[place]
          ORDER BY place),
        ARRAY(SELECT i.indoption[place] & 1 = 1
          FROM generate_series(0, array_length(i.indclass, 1) - 1) AS place ORDER BY place)
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
        LEFT JOIN pg_constraint k ON k.conindid = i.indexrelid AND k.contype = 'u'
      WHERE i.indrelid = %s AND i.indisvalid AND NOT i.indisprimary AND NOT i.indisexclusion
      ORDER BY i.indexrelid""";

  private static final String CHECKS =
      """
      SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint
      WHERE conrelid = %s AND contype IN ('c', 'x') ORDER BY oid""";

  /** A key to a partitioned table has a copy for each partition. */
  private static final String REFERENCES =
      """
      SELECT conname,
        ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY AS u(number, place)
          JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY place),
        nspname, relname,
        ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY AS u(number, place)
          JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY place),
        pg_get_constraintdef(k.oid), convalidated
      FROM pg_constraint k JOIN pg_class c ON c.oid = confrelid
        JOIN pg_namespace n ON n.oid = relnamespace
      WHERE conrelid = %s AND contype = 'f' AND NOT EXISTS (
        SELECT FROM pg_constraint whole WHERE whole.conrelid = k.conrelid
          AND whole.oid = (to_jsonb(k) ->> 'conparentid')::oid)
      ORDER BY k.oid""";

  private static final String OMITTED =
      """
      SELECT format('the trigger "%%s"', tgname) FROM pg_trigger
      WHERE tgrelid = %1$s AND NOT tgisinternal
      UNION ALL SELECT format('the policy "%%s"', polname) FROM pg_policy WHERE polrelid = %1$s
      UNION ALL SELECT 'the partitions' FROM pg_partitioned_table WHERE partrelid = %1$s
      UNION ALL SELECT format('the expression that generates "%%s"', attname) FROM pg_attribute a
      WHERE attrelid = %1$s AND NOT attisdropped AND to_jsonb(a) ->> 'attgenerated' <> ''
      UNION ALL SELECT format('the domain of "%%s"', attname)
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = %1$s AND typtype = 'd'
      """;

  private static final String NAME = "(?:\"[^\"]*+\"|[^\" (),])++";
  private static final String NAMES = "\\((?:\"[^\"]*+\"|[^\")])++\\)";
  private static final Pattern INDEX_HEAD =
      Pattern.compile("CREATE (UNIQUE )?INDEX " + NAME + " ON (ONLY )?" + NAME + " ");
  private static final Pattern REFERENCE_HEAD =
      Pattern.compile("FOREIGN KEY " + NAMES + " REFERENCES " + NAME + NAMES + " ?");
  private static final Pattern ACTION =
      Pattern.compile("ON (UPDATE|DELETE) (CASCADE|RESTRICT|SET NULL|SET DEFAULT)");

  /** Other databases spell the values of these types in their own ways. */
  private static final Pattern LITERAL =
      Pattern.compile(
          "(?s)'((?:[^']++|'')*+)'::(?!bytea|interval|\"?bit|money|reg)[\\w .\"]+(?:\\([\\d,]+\\)[\\w ]*)?");

  private static final Pattern BARE = Pattern.compile("\\(?(true|false|-?[\\d.]+)\\)?(::[\\w ]+)?");
  private static final Pattern NOW =
      Pattern.compile(
          "(now|(transaction|statement|clock)_timestamp)\\(\\)|(CURRENT_|LOCAL)TIMESTAMP(\\(\\d\\))?");

  TableDefinition read() throws SQLException {
    return new TableDefinition(
        PostgresDialect.NAME,
        table,
        rows("SELECT coalesce(obj_description(%s, 'pg_class'), '')", row -> row.getString(1))
            .get(0),
        rows(COLUMNS, PostgresDefinitionReader::attributes).stream()
            .filter(column -> !column.isPlain() || !column.collation().isEmpty())
            .toList(),
        rows(INDEXES, PostgresDefinitionReader::index),
        rows(CHECKS, row -> new Check(row.getString(1), row.getString(2))),
        rows(REFERENCES, PostgresDefinitionReader::reference),
        rows(OMITTED, row -> row.getString(1)));
  }

  private <T> List<T> rows(String query, Sql.RowMapper<T> reader) throws SQLException {
    return Sql.rows(connection, query.formatted(Relations.oid(syntax, table)), reader);
  }

  private static Attributes attributes(ResultSet row) throws SQLException {
    long step = row.getLong(5);
    String sql = row.getString(2);
    return new Attributes(
        row.getString(1),
        step != 0 || sql == null || sql.startsWith("NULL::") ? null : byDefault(sql),
        step == 0 ? null : new Identity(row.getLong(6), step, row.getBoolean(7)),
        "",
        row.getString(3),
        row.getString(4));
  }

  private static Default byDefault(String sql) {
    Matcher literal = LITERAL.matcher(sql);
    Matcher bare = BARE.matcher(sql);
    if (literal.matches()) {
      return new Default(Meaning.LITERAL, literal.group(1).replace("''", "'"), sql);
    } else if (bare.matches()) {
      return new Default(Meaning.LITERAL, bare.group(1), sql);
    } else if (NOW.matcher(sql).matches()) {
      return new Default(Meaning.NOW, "", sql);
    } else if (sql.equals("CURRENT_DATE")) {
      return new Default(Meaning.TODAY, "", sql);
    } else if (sql.matches("(\\w+\\.)?(gen_random_uuid|uuid_generate_v4)\\(\\)")) {
      return new Default(Meaning.RANDOM_UUID, "", sql);
    }
    // A sequence of that name in the target's database would know nothing of the loaded values.
    return new Default(Meaning.UNKNOWN, "", sql.contains("nextval(") ? "" : sql);
  }

  private static Index index(ResultSet row) throws SQLException {
    List<Part> parts = new ArrayList<>();
    if (row.getBoolean(5)) {
      Boolean[] descending = (Boolean[]) row.getArray(7).getArray();
      for (String column : names(row, 6)) {
        parts.add(new Part(column, descending[parts.size()]));
      }
    }
    boolean constraint = row.getBoolean(3);
    String sql = constraint ? row.getString(4) : after(INDEX_HEAD, row.getString(4));
    return new Index(row.getString(1), row.getBoolean(2), constraint, parts, sql);
  }

  private static Reference reference(ResultSet row) throws SQLException {
    String sql = after(REFERENCE_HEAD, row.getString(6));
    return new Reference(
        row.getString(1),
        names(row, 2),
        new TableName(row.getString(3), row.getString(4)),
        names(row, 5),
        ACTION.matcher(sql).results().map(found -> found.group()).collect(Collectors.joining(" ")),
        sql,
        row.getBoolean(7));
  }

  private static String after(Pattern head, String sql) {
    Matcher start = head.matcher(sql);
    return start.lookingAt() ? sql.substring(start.end()) : "";
  }

  private static List<String> names(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }
}
