package io.ladle.dist.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.sqoop.RecordParser;
import io.ladle.sqoop.SqoopRecord;
import io.ladle.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.classification.InterfaceAudience;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The classes of {@code sqoop codegen}, in a program and on files that the real Sqoop wrote. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqoopCodegenTest {
  private static final Path RECORDED = Shell.HERE.resolve("recorded");

  private final TimeZone usual = TimeZone.getDefault();
  private URLClassLoader loader;

  @BeforeAll
  void compile(@TempDir Path folder) throws Exception {
    try (TestDatabase postgres = Shell.database("postgres");
        TestDatabase mysql = Shell.database("mysql")) {
      for (String rest :
          List.of(
              "people",
              "all_types --optionally-enclosed-by '\"' --escaped-by '\\'",
              "notes --input-fields-terminated-by ; --input-null-non-string -",
              "odd -- --schema other")) {
        new Shell(postgres, folder).sqoop("codegen $DB --outdir $DIR --table " + rest).succeeded();
      }
      mysql.execute("CREATE TABLE flags (id int PRIMARY KEY, f tinyint(1), t time, b blob)");
      new Shell(mysql, folder).sqoop("codegen $DB --outdir $DIR --table flags").succeeded();
    }
    Files.writeString(
        folder.resolve("BestPaid.java"),
        Files.readString(Shell.HERE.resolve("BestPaid.java.txt"))
            .replace("import org.apache.sqoop.lib.", "import io.ladle.sqoop."));
    List<String> places = new ArrayList<>();
    for (Class<?> type :
        List.of(SqoopRecord.class, Writable.class, Job.class, InterfaceAudience.class)) {
      places.add(
          Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    List<String> words =
        new ArrayList<>(List.of("-proc:none", "-cp", String.join(File.pathSeparator, places)));
    try (Stream<Path> files = Files.list(folder)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(words::add);
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, words.toArray(String[]::new));
    assertThat(status).as(errors::toString).isZero();
    loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
  }

  @AfterAll
  void close() throws IOException {
    loader.close();
  }

  @BeforeEach
  void takeSqoopsZone() {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @AfterEach
  void restoreTheZone() {
    TimeZone.setDefault(usual);
  }

  private SqoopRecord create(String name) throws ReflectiveOperationException {
    return (SqoopRecord) loader.loadClass(name).getConstructor().newInstance();
  }

  private static byte[] bytesOf(Writable record) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    record.write(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  private SqoopRecord read(String name, byte[] bytes) throws Exception {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    SqoopRecord record = create(name);
    record.readFields(in);
    assertThat(in.available()).isZero();
    return record;
  }

  @Test
  void aProgramForSqoopsClassRunsWithOnlyItsImportsChanged(@TempDir Path work) throws Exception {
    Path in =
        Files.writeString(
            work.resolve("in"),
            """
            4,Dee,-3.25,2000-02-29,2024-01-04 00:00:00.0
            1,Ann,10.50,1990-01-31,2024-01-01 10:00:00.0
            2,Bob,null,1985-07-01,2024-07-02 11:00:00.25
            5,,99.00,1969-12-31,2024-01-05 00:00:00.0
            6,Fay,6.00,1999-01-01,
            """);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      Method run = loader.loadClass("BestPaid").getMethod("run", String.class, String.class);
      assertThat(run.invoke(null, in.toString(), work.resolve("out").toString())).isEqualTo(true);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }

    assertThat(Files.readAllLines(work.resolve("out/part-r-00000")))
        .containsExactly(
            "101,A|n,11.50,1990-01-31,2024-01-01 10:00:01.5",
            "101|\"A|n\"|11.50|1990-01-31|2024-01-01 10:00:01.5");
  }

  @Test
  void sqoopsSequenceFileReadsAndIsWrittenByteForByteAndPrintsAsItsText() throws Exception {
    String text =
        Files.readString(RECORDED.resolve("pg-optionally-enclosed-escaped/out/part-m-00000"));
    Configuration conf = new Configuration();
    conf.setClassLoader(loader);
    int rows = 0;
    try (SequenceFile.Reader file =
        new SequenceFile.Reader(
            conf,
            SequenceFile.Reader.file(
                new org.apache.hadoop.fs.Path(
                    RECORDED.resolve("pg-sequencefile/out/part-m-00000").toUri())))) {
      SequenceFile.ValueBytes value = file.createValueBytes();
      for (; file.nextRaw(new DataOutputBuffer(), value) >= 0; rows++) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        value.writeUncompressedBytes(new DataOutputStream(bytes));
        SqoopRecord record = read("all_types", bytes.toByteArray());

        assertThat(bytesOf(record)).isEqualTo(bytes.toByteArray());
        // Sqoop's text drops the fraction of a TIME.
        assertThat(text).contains(record.toString().replace("23:59:59.123,", "23:59:59,"));
        assertThat(create("all_types").parse(record.toString())).hasToString(record.toString());
      }
    }
    assertThat(rows).isEqualTo(17);
  }

  @Test
  void theBytesOfLadlesOwnRecordClassStillRead() throws Exception {
    // Release 447f83a's class wrote these.
    byte[] stored =
        HexFormat.of()
            .parseHex("0101000000020103426f620001000000000000161c01000000006683ddb00ee6b280");

    assertThat(read("people", stored))
        .hasToString("2,Bob,null,1985-07-01,2024-07-02 11:00:00.25\n");
  }

  @Test
  void whatSqoopsBytesCannotHoldSurvivesAShuffle() throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    for (String line :
        List.of(
            "flags:1,5,00:00:01,00 ff",
            "flags:2,true,-100:00:00,",
            "flags:3,false,00:00:00.000001,null",
            "people:null,x,1,infinity,null",
            "people:1,x,1,0044-03-15 (BC),null",
            "people:1,x,1,null,2024-03-31 02:30:00.0")) {
      String[] parts = line.split(":", 2);
      byte[] bytes = bytesOf(create(parts[0]).parse(parts[1]));

      assertThat(read(parts[0], bytes).toString(false)).isEqualTo(parts[1]);
    }
  }

  @Test
  void textFollowsTheFlagsAndTheZone() throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    String line = "1" + ",null".repeat(13) + ",2024-02-29 05:34:56.0,null";
    SqoopRecord zoned = create("all_types").parse(line);

    assertThat(zoned.getFieldMap())
        .containsEntry("c_tstz", Timestamp.from(Instant.parse("2024-02-29T10:34:56Z")));
    assertThat(zoned.toString(false)).isEqualTo(line);
    assertThat(create("notes").parse("-;a")).hasToString("null,a\n");
    assertThatThrownBy(() -> create("all_types").parse("1,\"open"))
        .isInstanceOf(RecordParser.ParseError.class);
    // Programs skip a line at a ParseError, where a wrong value failed Sqoop's job.
    assertThatThrownBy(() -> create("notes").parse("x;a"))
        .isExactlyInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void membersHaveSqoopsNamesAndTypes() throws Exception {
    assertThat(loader.loadClass("odd").getMethods())
        .extracting(Method::getName)
        .contains("get_firstname", "get__2nd", "get__class", "set_a_b", "with___u", "getFirstName");
    assertThat(loader.loadClass("flags").getMethod("get_f").getReturnType())
        .isEqualTo(Boolean.class);
    assertThat(loader.loadClass("flags").getMethod("get_t").getReturnType())
        .isEqualTo(java.sql.Time.class);
  }
}
