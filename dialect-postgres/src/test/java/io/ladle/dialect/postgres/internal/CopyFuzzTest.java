package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.testkit.Login;
import io.ladle.testkit.SourceRun;
import io.ladle.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.VisibleBufferedInputStream;

/**
 * The decoder of binary COPY against the server's own text, on seeded tables. Its input is what the
 * server sent, cut into pieces as a network may cut it.
 */
class CopyFuzzTest {
  private static final Jobs JOBS = new Jobs(TestDatabase.postgres());
  private static final String BITS = "('x' || md5(random()::text))::bit(64)::int8";
  private static final String NUMBER =
      "(" + BITS + "::numeric * " + BITS + " * ('1e' || (random() * 90 - 110)::int)::numeric)";
  private static final String LENGTH =
      "(CASE WHEN random() < 0.01 THEN 65400 + random() * 200 ELSE random() ^ 9 * 900 END)::int";
  private static final String TEXT =
      "left(repeat(md5(random()::text) || 'é🚲', 2000), " + LENGTH + " * 34 / 38)";
  private static final String MOMENT =
      "timestamp '2000-01-01' + (random() - 0.2) * random() ^ 4 * interval '30000 years'";

  private static final List<String> VALUES =
      List.of(
          "random() < 0.5",
          "(" + BITS + " >> 48)::int2",
          "(" + BITS + " >> 32)::int4",
          BITS,
          "(" + BITS + " * 10 ^ (random() * 50 - 50))::float4",
          BITS + " * 10 ^ (random() * 500 - 250)",
          "round(" + NUMBER + ", (random() * 70)::int)",
          "(" + NUMBER + " % 1e5)::numeric(9,3)",
          "(" + NUMBER + " % 1e7)::numeric(18,10)",
          "(" + NUMBER + " % 1e18)::numeric(38,19)",
          TEXT,
          "convert_to(" + TEXT + ", 'UTF8')",
          "to_json(" + TEXT + ")",
          "md5(random()::text)::uuid",
          "(" + MOMENT + ")::date",
          "(" + MOMENT + ")::time",
          MOMENT,
          "(" + MOMENT + ")::timestamptz(3)");

  @AfterAll
  static void drop() {
    JOBS.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, 16);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void anyRowsInAnyPiecesAreThoseOfThePlainPath(int seed) throws SQLException, IOException {
    Random random = new Random(seed);
    String table = "fuzz_" + seed;
    // The first columns go through the list in turn, so that the seeds miss no type.
    String columns =
        IntStream.range(0, 2 + random.nextInt(9))
            .mapToObj(
                i ->
                    "(SELECT "
                        + VALUES.get(
                            i < 2 ? (2 * seed + i) % VALUES.size() : random.nextInt(VALUES.size()))
                        + " WHERE random() > 0.15 AND g > 0) AS c"
                        + i)
            .collect(Collectors.joining(", "));
    JOBS.execute(
        "SET TimeZone = 'UTC'",
        "SELECT setseed(" + seed + " / 100.0)",
        "CREATE TABLE "
            + table
            + " AS SELECT g, "
            + columns
            + " FROM generate_series(1, "
            + (1 + random.nextInt(seed % 4 == 0 ? 6000 : 600))
            + ") g");
    Map<String, Object> keys = Map.of("table", table, "orderBy", "g", "bulk", false);
    try (SourceRun plain =
        SourceRun.plan(new PostgresDialect(), Login.of(JOBS.database()).keys(keys), 1)) {
      List<List<@Nullable String>> expected = plain.rows();
      byte[] wire = wire("SELECT * FROM " + table + " ORDER BY g", random);

      List<List<@Nullable String>> rows = decode(wire, plain.schema(), random);

      assertThat(rows).isNotEmpty().hasSameSizeAs(expected);
      for (int row = 0; row < rows.size(); row++) {
        assertThat(rows.get(row)).isEqualTo(expected.get(row));
      }
      for (int cut = 0; cut < 5; cut++) {
        assertLost(Arrays.copyOf(wire, random.nextInt(wire.length)), plain.schema(), random);
      }
    }
  }

  @Test
  void aStreamThatEndsAtAnyByteIsALostConnection() throws SQLException, IOException {
    Random random = new Random(1);
    Schema schema = new Schema(List.of(new Column("v", DataType.STRING, true, null)), List.of());
    byte[] wire = wire("SELECT unnest(ARRAY['a', NULL, ''])", random);

    assertThat(decode(wire, schema, random)).map(row -> row.get(0)).containsExactly("a", null, "");
    for (int length = 0; length < wire.length; length++) {
      assertLost(Arrays.copyOf(wire, length), schema, random);
    }
  }

  private static void assertLost(byte[] wire, Schema schema, Random random) {
    assertThatThrownBy(() -> decode(wire, schema, random), "the first %s bytes", wire.length)
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("connection was lost");
  }

  /** The server's messages up to CopyDone, with notices, settings and notifications among them. */
  private static byte[] wire(String query, Random random) throws SQLException, IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    try (Connection connection = JOBS.connect()) {
      CopyOut copy =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)");
      for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
        if (random.nextInt(20) == 0) {
          message(out, "NSA".charAt(random.nextInt(3)), new byte[random.nextInt(300)]);
        }
        message(out, 'd', row);
      }
    }
    message(out, 'c', new byte[0]);
    return bytes.toByteArray();
  }

  private static void message(DataOutputStream out, char type, byte[] body) throws IOException {
    out.writeByte(type);
    out.writeInt(4 + body.length);
    out.write(body);
  }

  private static List<List<@Nullable String>> decode(byte[] wire, Schema schema, Random random)
      throws SQLException {
    InputStream pieces =
        new ByteArrayInputStream(wire) {
          @Override
          public synchronized int read(byte[] into, int at, int length) {
            return super.read(
                into, at, Math.min(length, 1 + random.nextInt(1 << random.nextInt(17))));
          }
        };
    // The decoder leaves CopyDone to the driver, which answers it with null.
    CopyOut driver =
        (CopyOut)
            Proxy.newProxyInstance(
                CopyOut.class.getClassLoader(),
                new Class<?>[] {CopyOut.class},
                (proxy, method, arguments) -> null);
    Batch batch = new Batch(schema);
    CopyRows copy =
        new CopyRows(
            driver,
            new CopyInput(new VisibleBufferedInputStream(pieces, 8192)),
            batch,
            new BinaryContent(batch, false));
    List<TextForm> forms = schema.columns().stream().map(it -> TextForm.of(it.type())).toList();
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (boolean more = true; more; batch.clear()) {
      more = copy.fill();
      for (int row = 0; row < batch.size(); row++) {
        List<@Nullable String> values = new ArrayList<>();
        for (int i = 0; i < forms.size(); i++) {
          values.add(batch.vector(i).isNull(row) ? null : forms.get(i).print(batch.vector(i), row));
        }
        rows.add(values);
      }
    }
    return rows;
  }
}
