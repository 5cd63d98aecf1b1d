package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.internal.plan.Cancellation;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers of no precision become decimals in files, and arrays become lists. */
class RealTypesTest {
  private static final String ARRAYS =
      """
      CREATE TYPE pair AS (a int, b text);
      CREATE TABLE t (id int PRIMARY KEY, ints int[], grid text[], docs jsonb[], sums numeric[],
        cents numeric(5, 2)[], ats timestamptz[], days date[], raw bytea[], pads char(3)[],
        hosts inet[], pairs pair[], boxes box[], reals real[], coins money[], ids uuid[],
        mixed int[], shifted int[]);
      INSERT INTO t VALUES
        (1, '{1,NULL}', '{{"a,\\"b\\\\",NULL},{"NULL",""}}', ARRAY['null', NULL, '"x"']::jsonb[],
          '{1.5,100}', '{NaN,1.5}', '{"2024-02-29 09:30:00.25+02",infinity}', '{"0044-03-15 BC"}',
          ARRAY['\\x00ff'::bytea], '{a}', '{10.0.0.1}', ARRAY[(1, 'x y')::pair],
          '{(1,1),(0,0);(3,3),(2,2)}', '{0.1,NaN}', '{1.5}',
          '{00000000-0000-0000-0000-00000000000a}', '{1}', '[0:1]={1,2}');
      INSERT INTO t (id, ints, grid, mixed) VALUES (2, '{}', '{}', '{{1}}')""";

  private final InProcess ladle = new InProcess();
  private final TestDatabase database = TestDatabase.postgres();

  @TempDir Path folder;

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  private String table(String name, String keys) {
    return Jobs.jdbc(database, ("'table': '" + name + "'" + keys).replace('\'', '"'));
  }

  private String file(String name, String keys) {
    return "{'type': 'file', 'path': '%s'%s}"
        .formatted(folder.resolve(name), keys)
        .replace('\'', '"');
  }

  private JobReport run(String source, String sink) {
    return ladle.run(Jobs.job(source, sink));
  }

  private void assertVerified(String source, String sink) {
    String sound = sink.replace("}", ", \"mode\": \"overwrite\"}");
    assertThat(
            ladle
                .engine()
                .verify(
                    ladle.engine().parse(Jobs.job(source, sound)),
                    progress -> {},
                    new Cancellation()))
        .isNotEmpty()
        .allMatch(Verdict::equal);
  }

  private List<String> duck(String select) throws SQLException {
    return InProcess.inDuckDb(select.replace("OUT", "'" + folder + "/out/**/*.parquet'"));
  }

  private List<String> types() throws SQLException {
    return duck("SELECT column_type FROM (DESCRIBE FROM OUT)");
  }

  private List<String> sql(String query) throws SQLException {
    return InProcess.column(database.connect(), query);
  }

  @Test
  void aNumberIsADecimalIfAllItsValuesFitOne() throws Exception {
    database.execute(
        """
        CREATE TABLE t (usual numeric, long numeric, fine numeric, vast numeric, odd numeric,
          empty numeric);
        INSERT INTO t VALUES (9, 1e29, 1e-30, 1e30, 'NaN'), (100.50, 1.5, 1, 1e-9, 1)""");

    JobReport report = run(table("t", ""), file("out", ""));

    assertThat(types())
        .containsExactly(
            "DECIMAL(38,18)",
            "DECIMAL(38,4)",
            "DECIMAL(38,33)",
            "VARCHAR",
            "VARCHAR",
            "DECIMAL(38,18)");
    assertThat(duck("SELECT max(usual) = 100.5 AND sum(usual) = 109.5 FROM OUT"))
        .containsExactly("true");
    assertThat(report.source().facts().get("types"))
        .contains("\"vast\" stays text, as its numbers need 31 digits before the point and 9 after")
        .contains("\"odd\" stays text, as it holds NaN");
    assertVerified(table("t", ""), file("out", ""));
    assertVerified(file("out", ""), table("t", ""));

    run(file("out", ""), table("twin", ", 'create': true"));
    assertThat(sql("SELECT count(*) FROM (TABLE t EXCEPT TABLE twin) lost")).containsExactly("0");
    assertThat(sql("SELECT usual FROM twin ORDER BY 1")).containsExactly("9", "100.5");
    assertThat(sql("SELECT DISTINCT atttypmod FROM pg_attribute WHERE attrelid = 'twin'::regclass"))
        .containsExactly("-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out/all.parquet", "out"})
  void theTargetKeepsItsScaleAndNothingIsRounded(String path) throws Exception {
    database.execute("CREATE TABLE t (n numeric); INSERT INTO t VALUES (1e29)");
    String append = file(path, ", 'mode': 'append'");
    run(table("t", ""), append);
    database.execute("UPDATE t SET n = 0.0001");
    run(table("t", ""), append);
    run(table("t", ""), file(path, ", 'mode': 'overwrite'"));
    assertThat(types()).containsExactly("DECIMAL(38,4)");

    database.execute("UPDATE t SET n = 0.00001");
    assertThatThrownBy(() -> run(table("t", ""), append)).hasMessageContaining("decimal(38,4)");
    assertThat(duck("SELECT n FROM OUT")).containsExactly("0.0001");
    run(table("t", ""), file(path, ", 'mode': 'overwrite'"));
    assertThat(types()).containsExactly("DECIMAL(38,18)");
  }

  @Test
  void anIncrementThatDoesNotFitStopsUnderANewNameToo() throws Exception {
    database.execute("CREATE TABLE t (id int PRIMARY KEY, n numeric); INSERT INTO t VALUES (1, 1)");
    String job =
        Jobs.job(
            table("t", ", 'incremental': {'column': 'id'}"),
            file("out", "")
                + ", \"transforms\": [{\"type\": \"rename\", \"columns\": {\"n\": \"m\"}}]");
    ladle.run(job);
    database.execute("INSERT INTO t VALUES (2, 1e-19)");

    assertThatThrownBy(() -> ladle.run(job)).hasMessageContaining("decimal(38,18)");
    assertThat(types()).containsExactly("INTEGER", "DECIMAL(38,18)");
  }

  @Test
  void transformsAndFolderNamesSeeTheSameTextAsEver() throws Exception {
    database.execute(
        "CREATE TABLE t (y numeric, c numeric, f int[], kept numeric);"
            + " INSERT INTO t VALUES (2024, 1.5, '{1}', 2)");
    ladle.run(
        Jobs.job(
            table("t", ""),
            file("out", ", 'partitionBy': ['y']")
                + """
                , "transforms": [{"type": "cast", "columns": {"c": "string"}},
                  {"type": "filter", "where": "f = '{1}' and kept > 1"}]"""));

    assertThat(folder.resolve("out/y=2024")).isDirectory();
    assertThat(duck("SELECT c || f || typeof(kept) FROM OUT"))
        .containsExactly("1.5{1}DECIMAL(38,18)");
  }

  @Test
  void oneRuleRetypesAKindInEveryTable() throws Exception {
    database.execute(
        "CREATE TABLE a (n numeric, l int[]); CREATE TABLE b (n numeric, l text[]);"
            + " INSERT INTO a VALUES (1.5, '{1}'); INSERT INTO b VALUES (2, '{x}')");
    run(
        Jobs.jdbc(
            database,
            "\"tables\": {}, \"retype\": {\"numeric\": \"decimal(5,2)\", \"list\": \"string\"}"),
        file("out/${table}", ""));

    assertThat(duck("SELECT n || l FROM OUT ORDER BY n")).containsExactly("1.50{1}", "2.00{x}");
  }

  @Test
  void anArrayIsAListIfAListCanHoldAllItsValues() throws Exception {
    database.execute(ARRAYS);
    JobReport report = run(table("t", ""), file("out", ""));

    assertThat(String.join(" ", types()))
        .isEqualTo(
            "INTEGER INTEGER[] VARCHAR[][] VARCHAR[] DECIMAL(38,18)[] VARCHAR[] TIMESTAMP WITH TIME"
                + " ZONE[] DATE[] BLOB[] VARCHAR[] VARCHAR[] VARCHAR[] VARCHAR[] FLOAT[] VARCHAR[]"
                + " VARCHAR[] VARCHAR VARCHAR");
    assertThat(
            duck(
                "SELECT to_json([grid[1], grid[2], docs, pads, hosts])::text FROM OUT WHERE id = 1"))
        .containsExactly(
            "[[\"a,\\\"b\\\\\",null],[\"NULL\",\"\"],[\"null\",null,\"\\\"x\\\"\"],[\"a  \"],[\"10.0.0.1\"]]");
    assertThat(report.source().facts().get("types"))
        .contains("\"mixed\" stays text, as its arrays differ in depth")
        .contains("\"shifted\" stays text, as an array does not start at 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "avro", "jsonl"})
  void listsLoadIntoArrays(String format) throws Exception {
    database.execute(ARRAYS, "CREATE TABLE slow (LIKE t)");
    String out = file("out", ", 'format': '" + format + "'");
    run(table("t", ""), out);
    run(out, table("twin", ", 'create': true"));
    run(out, table("slow", ", 'bulk': false"));

    String rows =
        "SELECT (to_jsonb(t) - 'sums')::text || (sums = '{1.5,100}') FROM %s t ORDER BY id";
    for (String copy : List.of("twin", "slow")) {
      assertThat(sql(rows.formatted(copy))).isEqualTo(sql(rows.formatted("t")));
      assertThat(sql("SELECT shifted::text FROM " + copy + " WHERE id = 1"))
          .containsExactly("[0:1]={1,2}");
    }
    assertVerified(table("t", ""), out);
    assertVerified(out, table("t", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{a}}", "[0:0]={a}"})
  void anArrayThatTheStoredListCannotHoldStopsAnAppend(String array) throws Exception {
    database.execute("CREATE TABLE t (l text[]); INSERT INTO t VALUES ('{a}')");
    run(table("t", ""), file("out", ""));
    database.execute("UPDATE t SET l = '" + array + "'");

    assertThatThrownBy(() -> run(table("t", ""), file("out", ", 'mode': 'append'")))
        .hasMessageContaining("\"l\"");
    assertThat(duck("SELECT l::text FROM OUT")).containsExactly("[a]");
  }

  @Test
  void anArrayOfDocumentsComesBackFromOneFileOfJsonLines() throws Exception {
    database.execute(
        """
        CREATE TABLE t (docs jsonb[]); CREATE TABLE twin (LIKE t);
        INSERT INTO t VALUES (ARRAY['{"a": 1}', '"s"', 'null', NULL, '[3]']::jsonb[])""");
    run(table("t", ""), file("t.jsonl", ""));
    run(file("t.jsonl", ""), table("twin", ""));

    assertThat(sql("SELECT docs::text FROM twin")).isEqualTo(sql("SELECT docs::text FROM t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.jsonl", "t.csv"})
  void documentsThatAListHeldAsStringsNeedATypeToLoad(String name) throws Exception {
    database.execute(
        """
        CREATE TABLE t (docs jsonb[]); CREATE TABLE twin (LIKE t); CREATE TABLE strings (LIKE t);
        INSERT INTO t VALUES (ARRAY['{"a": 1}', NULL, '2']::jsonb[])""");
    run(table("t", ""), file("t.parquet", ""));
    run(file("t.parquet", ""), file(name, ""));

    assertThatThrownBy(() -> run(file(name, ""), table("twin", "")))
        .hasMessageContainingAll(name, "list<string>");
    run(file(name, ", 'types': {'docs': 'list<string>'}"), table("twin", ""));
    run(file(name, ", 'types': {'docs': 'json'}"), table("strings", ""));

    assertThat(sql("SELECT docs::text FROM twin")).isEqualTo(sql("SELECT docs::text FROM t"));
    assertThat(sql("SELECT jsonb_typeof(docs[1]) FROM strings")).containsExactly("string");
  }

  @Test
  void anArrayOfDocumentsCanBeReadAsAListOfThem() throws Exception {
    database.execute("CREATE TABLE t AS SELECT ARRAY['{\"a\": 1}', '\"s\"']::jsonb[] AS docs");
    run(table("t", ", 'types': {'docs': 'list<json>'}"), file("t.jsonl", ""));

    assertThat(folder.resolve("t.jsonl")).hasContent("{\"docs\":[{\"a\": 1},\"s\"]}");
  }

  @Test
  void anArrayEqualsTheJsonThatItWasLoadedFrom() throws Exception {
    database.execute(
        "CREATE TABLE t (n numeric[], s text[], b bool[], at timestamptz[], docs jsonb[])");
    Files.writeString(
        folder.resolve("t.jsonl"),
        """
        {"n": [[1.50, null], [2, 3e2]], "s": ["a \\"b\\\\", "NULL", "", "1"], "b": [true], \
        "at": ["2020-01-01T10:00:00+05:00"], "docs": [{"b":1, "a":[2]}, "1", "x"]}
        {"n": [], "s": "{a, b}", "b": null, "at": [null], "docs": ["x"]}
        """);
    String job = Jobs.job(file("t.jsonl", ""), table("t", ""));
    ladle.run(job);
    assertVerified(file("t.jsonl", ""), table("t", ""));

    database.execute("UPDATE t SET s[4] = '1.0' WHERE b[1]");
    List<Verdict> verdicts =
        ladle.engine().verify(ladle.engine().parse(job), progress -> {}, new Cancellation());
    assertThat(verdicts.get(0).equal()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'f': [0.123456789012]",
        "'d': ['2020-01-01 10:11:12']",
        "'at': ['2020-01-01T10:00:00+05:00']"
      })
  void anArrayOfJsonIsNotRoundedOrCut(String field) throws Exception {
    database.execute("CREATE TABLE t (f real[], d date[], at timestamp[])");
    Files.writeString(
        folder.resolve("good.jsonl"),
        "{'f': [0.1, null], 'd': ['2020-01-01'], 'at': ['2020-01-01T05:00:00']}"
            .replace('\'', '"'));
    Files.writeString(folder.resolve("bad.jsonl"), "{" + field.replace('\'', '"') + "}");
    run(file("good.jsonl", ""), table("t", ""));

    assertThatThrownBy(() -> run(file("bad.jsonl", ""), table("t", "")))
        .hasMessageContaining("bad.jsonl");
    assertThat(sql("SELECT concat_ws(' ', f, d, at) FROM t"))
        .containsExactly("{0.1,NULL} {2020-01-01} {\"2020-01-01 05:00:00\"}");
  }

  @Test
  void aTextColumnGetsNoZerosOfADecimal() throws Exception {
    database.execute(
        "CREATE TABLE t (n numeric, d numeric(38, 2)); INSERT INTO t VALUES (120, 1.5);"
            + " CREATE TABLE texts (n text, d text)");
    run(table("t", ""), file("out", ""));
    run(file("out", ""), table("texts", ""));

    assertThat(sql("SELECT n || ' ' || d FROM texts")).containsExactly("120 1.50");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void theNumbersOfAnArrayGetNoZerosOfADecimal(String format) throws Exception {
    database.execute(
        """
        CREATE TABLE t (a numeric[], j numeric[], s numeric[], d numeric(38, 2)[]);
        INSERT INTO t VALUES ('{1.5,NULL,100,0}', '{{1.5},{20}}', '{-0.25}', '{1.5}');
        CREATE TABLE others (a numeric[], j json, s text, d text)""");
    run(table("t", ""), file("out", ", 'format': '" + format + "'"));
    run(file("out", ""), table("twin", ", 'create': true"));
    // One file is read by its own metadata, and not by the folder's manifest.
    run(table("t", ""), file("one." + format, ", 'single': true"));
    run(file("one." + format, ""), table("others", ""));

    assertThat(sql("SELECT twin::text FROM twin")).isEqualTo(sql("SELECT t::text FROM t"));
    assertThat(sql("SELECT concat_ws(' ', a, j, s, d) FROM others"))
        .containsExactly("{1.5,NULL,100,0} [[1.5],[20]] [-0.25] [1.50]");
  }

  @Test
  void aDeclaredDecimalOf38DigitsKeepsItsScale() throws Exception {
    try (TestDatabase mysql = TestDatabase.mysql()) {
      mysql.execute("CREATE TABLE t (d decimal(38, 2))", "INSERT INTO t VALUES (1.5)");
      run(Jobs.jdbc(mysql, "\"table\": \"t\""), table("twin", ", 'create': true"));
    }

    assertThat(sql("SELECT d FROM twin")).containsExactly("1.50");
  }

  @Test
  void anAppendBesideAnotherProgramsFileTakesItsTypes() throws Exception {
    Files.createDirectory(folder.resolve("out"));
    InProcess.inDuckDb(
        """
        COPY (SELECT '1' AS n, 1::decimal(20, 2) AS d, '{1}' AS l)
        TO '%s/out/z.parquet' (RETURN_FILES)"""
            .formatted(folder));
    database.execute(
        "CREATE TABLE t (n numeric, d numeric, l int[]); INSERT INTO t VALUES (2, 2.5, '{2}')");
    run(table("t", ""), file("out", ", 'mode': 'append'"));

    assertThat(duck("SELECT concat_ws(' ', n, d, l) FROM OUT ORDER BY 1"))
        .containsExactly("1 1.00 {1}", "2 2.50 {2}");
  }

  @Test
  void nestedFilesLoadIntoArraysAndJson() throws Exception {
    InProcess.inDuckDb(
        """
        COPY (SELECT [1.25, NULL] AS l, [[1], []] AS ragged, {'a': MAP {1: 'x'}} AS s)
        TO '%s/in.parquet' (RETURN_FILES)"""
            .formatted(folder));
    Files.writeString(folder.resolve("in.jsonl"), "{\"l\": [1.5, null]}\n{\"l\": \"{2}\"}\n");
    database.execute(
        "CREATE TABLE coarse (l numeric(3, 1)[], ragged jsonb, s jsonb);"
            + " CREATE TABLE docs (LIKE coarse); ALTER TABLE docs ALTER l TYPE jsonb USING NULL");

    run(file("in.parquet", ""), table("made", ", 'create': true"));
    run(file("in.parquet", ""), table("docs", ""));
    run(file("in.jsonl", ""), table("coarse", ""));

    assertThat(sql("SELECT concat_ws(' ', l, ragged, s, pg_typeof(l), pg_typeof(s)) FROM made"))
        .containsExactly("{1.25,NULL} [[1],[]] {\"a\":{\"1\":\"x\"}} numeric[] json");
    assertThat(sql("SELECT l::text FROM docs")).containsExactly("[1.25, null]");
    assertVerified(file("in.parquet", ""), table("docs", ""));
    assertThatThrownBy(() -> run(file("in.parquet", ""), table("coarse", "")))
        .hasMessageContaining("1.25");
    assertThat(sql("SELECT l::text FROM coarse ORDER BY l")).containsExactly("{1.5,NULL}", "{2.0}");
  }
}
