package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Dialect;
import io.ladle.testkit.Login;
import io.ladle.testkit.ReadingContract;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.Trait;
import io.ladle.testkit.TypeCase;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The contract suite, on the current server. */
class PostgresReadingTest extends ReadingContract {
  @Override
  protected Dialect dialect() {
    return new PostgresDialect();
  }

  @Override
  protected Login createDatabase() {
    return Login.of(TestDatabase.postgres());
  }

  @Override
  protected Set<Trait> traits() {
    return Set.of(Trait.values());
  }

  @Override
  protected String sqlType(String standard) {
    return standard.startsWith("VARCHAR") ? standard + " COLLATE \"en-x-icu\"" : standard;
  }

  @Override
  protected Optional<String> analyze(String table) {
    return Optional.of("ANALYZE " + table);
  }

  /** One case for each way of decoding and of ordering. {@link TypesTest} has every type. */
  @Override
  protected List<TypeCase> typeCases() {
    return List.of(
        texts("boolean", "boolean", "true", "false"),
        texts("smallint", "int16", "-32768", "32767"),
        texts("oid", "int64", "0", "4294967295"),
        texts("real", "float32", "0.1", "NaN", "-Infinity"),
        texts("float8", "float64", "0.30000000000000004", "Infinity"),
        texts("numeric(12,3)", "decimal(12,3)", "48.125", "-0.001", "0.000"),
        texts("numeric(38,2)", "decimal(38,2)", "-" + "9".repeat(36) + ".99", "0.01"),
        texts(
            "numeric", "numeric", "7.250", "0." + "0".repeat(29) + "1", "123456".repeat(10), "NaN"),
        TypeCase.of("money", "decimal(19,2)").with("-1234.5", "-1234.50").with("0.01"),
        texts("char(3)", "string(3)", "a  ", "a\t "),
        texts("text", "string", "", "Zürich 🚲", "a'b\\"),
        texts("bytea", "binary", "\\x", "\\x005cff"),
        texts("bit(10)", "bits(10)", "0000100101", "1111111111"),
        texts("uuid", "uuid", "f0000000-0000-0000-0000-000000000001"),
        texts("json", "json", "{\"城\":1}", "[]"),
        texts("jsonb", "json", "{\"城\": 1}", "1.0"),
        texts("int[]", "string", "{NULL,4}", "{}", "{{1},{2}}"),
        texts("inet", "string", "192.0.2.1", "192.0.2.1/24"),
        texts("interval", "string", "1 mon -3 days +04:05:06.789", "100:15:00"),
        texts("point", "string", "(1,2)", "(0.1,0)"),
        texts(
            "date", "date", "0001-01-01", "1582-10-10", "0044-03-15 (BC)", "infinity", "-infinity"),
        texts("time", "time(6)", "24:00:00", "00:00:00.000001"),
        texts(
            "timestamp",
            "timestamp(6)",
            "1600-01-01 00:00:00.654321",
            "9999-12-31 23:59:59",
            "-infinity"),
        TypeCase.of("timestamptz", "instant(6)")
            .with("'2023-10-29 02:30+02'", "2023-10-29 00:30:00+00:00")
            .with("'2023-10-29 02:30+01'", "2023-10-29 01:30:00+00:00"));
  }

  /** A case whose values are written as they must arrive. */
  private TypeCase texts(String sqlType, String type, String... texts) {
    TypeCase all = TypeCase.of(sqlType, type);
    for (String text : texts) {
      all = all.with(dialect().syntax().literal(text), text);
    }
    return all;
  }
}
