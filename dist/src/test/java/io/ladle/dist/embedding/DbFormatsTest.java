package io.ladle.dist.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.ladle.api.InvalidJobException;
import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.MarkedAccount;
import io.ladle.dist.harness.Sql;
import io.ladle.mapreduce.LadleDBInputFormat;
import io.ladle.mapreduce.LadleDBOutputFormat;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBOutputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that were written for Hadoop's DBInputFormat and DBOutputFormat. */
final class DbFormatsTest {

  private static final int ROWS = 1003;

  /** Passes records on, after the first map has run the job's "meanwhile" statement. */
  static final class Watchful extends Mapper<LongWritable, Item, LongWritable, Item> {
    @Override
    protected void map(LongWritable key, Item item, Context context)
        throws IOException, InterruptedException {
      Configuration job = context.getConfiguration();
      if (key.get() == 0 && job.get("meanwhile") != null) {
        try (Connection connection = DriverManager.getConnection(job.get("meanwhile.url"))) {
          connection.createStatement().execute(job.get("meanwhile"));
        } catch (SQLException e) {
          throw new IOException(e);
        }
      }
      if (key.get() == 0 && job.get("copy.to") != null) {
        Files.copy(
            Path.of(job.get("mapreduce.job.dir").substring(5), "job.xml"),
            Path.of(job.get("copy.to")));
      }
      assertThat(context.getProgress()).isBetween(0f, 1f);
      context.write(key, item);
    }
  }

  /** Writes its records, and then fails in the task that the job names. */
  static final class Storing extends Reducer<LongWritable, Item, Item, NullWritable> {
    @Override
    protected void reduce(LongWritable key, Iterable<Item> items, Context context)
        throws IOException, InterruptedException {
      for (Item item : items) {
        context.write(item, NullWritable.get());
      }
    }

    @Override
    protected void cleanup(Context context) {
      if (context.getTaskAttemptID().getTaskID().getId()
          == context.getConfiguration().getInt("failing.task", -1)) {
        throw new IllegalStateException("the program fails");
      }
    }
  }

  static final class Numbering extends Mapper<LongWritable, Object, Item, NullWritable> {
    @Override
    protected void map(LongWritable offset, Object line, Context context)
        throws IOException, InterruptedException {
      Item item = new Item();
      item.id = offset.get();
      item.name = line.toString();
      context.write(item, NullWritable.get());
    }
  }

  @TempDir Path folder;
  private final TestDatabase database = TestDatabase.postgres();
  private JobConf conf;

  @BeforeEach
  void fill() {
    database.execute(
        "CREATE TABLE keyed(id int PRIMARY KEY, name text, doc json)",
        "INSERT INTO keyed SELECT g, 'n' || g, '{}' FROM generate_series(0, %s) g ORDER BY md5(g::text)"
            .formatted(ROWS - 1),
        "CREATE TABLE keyless AS SELECT * FROM keyed",
        "CREATE TABLE target(id bigint, name varchar(5), note text DEFAULT 'kept')",
        "ANALYZE");
    conf = LocalJobs.configuration(folder, database);
    conf.setInt("ladle.tasks", 4);
  }

  @AfterEach
  void leavesNoConnectionOrSession() throws Exception {
    try (database) {
      LocalJobs.awaitNoConnections(database);
      Await.until(
          "the job's session has ended",
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .noneMatch(thread -> thread.getName().equals("ladle-job-session")));
    }
  }

  private Job toText() throws IOException {
    Job job = Job.getInstance(conf);
    job.setMapperClass(Watchful.class);
    job.setNumReduceTasks(0);
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(folder + "/out"));
    return job;
  }

  private Job toTable() throws IOException {
    Job job = Job.getInstance(conf);
    job.setMapperClass(Watchful.class);
    job.setMapOutputKeyClass(LongWritable.class);
    job.setMapOutputValueClass(Item.class);
    job.setReducerClass(Storing.class);
    job.setNumReduceTasks(3);
    LadleDBInputFormat.setInput(job, Item.class, "keyed", null, null, "id", "name");
    LadleDBOutputFormat.setOutput(job, "target", "ID", "name");
    return job;
  }

  private List<List<String>> run(Job job) throws Exception {
    assertThat(job.waitForCompletion(false)).isTrue();
    return LocalJobs.parts(folder.resolve("out"));
  }

  private static List<String> column(List<List<String>> parts, int index) {
    return parts.stream().flatMap(List::stream).map(line -> line.split("\t")[index]).toList();
  }

  private static List<String> numbers() {
    return IntStream.range(0, ROWS).mapToObj(Integer::toString).toList();
  }

  private void assertCopied() throws SQLException {
    assertThat(
            Sql.number(
                database, Sql.difference("SELECT id, name, 'kept' FROM keyed", "TABLE target")))
        .isZero();
    assertNoStaging();
  }

  private void assertNoStaging() throws SQLException {
    assertThat(
            Sql.text(
                database,
                "SELECT string_agg(tablename, ' ' ORDER BY 1) FROM pg_tables WHERE schemaname ="
                    + " 'public' AND tablename <> 'ladle_runs'"))
        .satisfies(
            names -> assertThat(names.split(" ")).containsOnly("keyed", "keyless", "target"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keyed   |                  |          | id, name
          keyless |                  |          | id, name
          keyed   | keyed.id >= 0    | name     | id, name
          keyless | name <> '${x}'   | id % 2   | id + 0 AS id, coalesce(name, 'a,b')
          keyless a JOIN keyed b USING (id) | | | a.id, b.name
          """)
  void readsEachRowOnceInEvenMapsAndNumbersThem(
      String table, String where, String order, String fields) throws Exception {
    Job job = toText();
    LadleDBInputFormat.setInput(job, Item.class, table, where, order, fields.split(", "));

    List<List<String>> parts = run(job);

    assertThat(column(parts, 0)).isEqualTo(numbers());
    assertThat(column(parts, 1)).containsExactlyInAnyOrderElementsOf(numbers());
    assertThat(parts).hasSize(4).allSatisfy(part -> assertThat(part).hasSizeBetween(200, 288));
  }

  @ParameterizedTest
  @ValueSource(strings = {"keyed", "keyless", "query"})
  void keepsTheOrderFromMapToMap(String input) throws Exception {
    Job job = toText();
    if (input.equals("query")) {
      LadleDBInputFormat.setInput(
          job, Item.class, "SELECT k.id, name FROM keyless k\nORDER BY k.id DESC;", "SELECT 1");
    } else {
      LadleDBInputFormat.setInput(job, Item.class, input, "", "id desc", "id", "name");
    }

    assertThat(column(run(job), 1)).isEqualTo(Lists.reverse(numbers()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, name FROM keyless ORDER BY doc::text",
        "TABLE keyless",
        "SELECT id AS a, name FROM keyless ORDER BY id"
      })
  void readsAQueryThatCannotBeSortedByItsOwnColumns(String query) throws Exception {
    Job job = toText();
    LadleDBInputFormat.setInput(job, Item.class, query, null);

    assertThat(column(run(job), 1)).containsExactlyInAnyOrderElementsOf(numbers());
  }

  @ParameterizedTest
  @CsvSource({"mapred.map.tasks, 10", "mapreduce.job.maps, 10", "unrelated, 1"})
  void getsTheMapsThatItAsksForOnTheLocalRunner(String property, int maps) throws Exception {
    conf.unset("ladle.tasks");
    Job job = toText();
    LadleDBInputFormat.setInput(job, Item.class, "keyed", null, "id", "id", "name");
    job.getConfiguration().setInt(property, 10);

    List<List<String>> parts = run(job);

    assertThat(parts).hasSize(maps);
    assertThat(column(parts, 1)).isEqualTo(numbers());
  }

  @Test
  void soDoesAProgramOnTheMapredApi() throws Exception {
    conf.unset("ladle.tasks");
    conf.setNumMapTasks(10);
    conf.setNumReduceTasks(0);
    conf.set(FileOutputFormat.OUTDIR, folder + "/out");
    io.ladle.mapred.LadleDBInputFormat.setInput(
        conf, Item.class, "keyless", null, "id", "id", "name");

    JobClient.runJob(conf);

    List<List<String>> parts = LocalJobs.parts(folder.resolve("out"));
    assertThat(parts).hasSize(10);
    assertThat(column(parts, 1)).isEqualTo(numbers());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void readsFewerRowsThanMapsOnce(int rows) throws Exception {
    Job job = toText();
    LadleDBInputFormat.setInput(job, Item.class, "keyless", "id < " + rows, null, "id", "name");

    assertThat(column(run(job), 1)).isEqualTo(numbers().subList(0, rows));
  }

  @Test
  void laterMapsDoNotSeeWhatIsWrittenDuringTheJob() throws Exception {
    conf.set("meanwhile", "DELETE FROM keyless WHERE id % 2 = 0");
    conf.set(
        "meanwhile.url",
        "%s?user=%s&password=%s".formatted(database.url(), database.user(), database.password()));
    Job job = toText();
    LadleDBInputFormat.setInput(job, Item.class, "keyless", null, "id", "id", "name");

    assertThat(column(run(job), 1)).isEqualTo(numbers());
    assertThat(Sql.number(database, "SELECT count(*) FROM keyless")).isEqualTo(ROWS / 2);
  }

  @Test
  void norDoTheyOnMysql() throws Exception {
    try (TestDatabase mysql = TestDatabase.mysql()) {
      mysql.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, name TEXT)",
          "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e'), (6, 'f')");
      String url = mysql.url() + (mysql.url().contains("?") ? "&" : "?");
      conf.set("meanwhile", "DELETE FROM t");
      conf.set(
          "meanwhile.url", "%suser=%s&password=%s".formatted(url, mysql.user(), mysql.password()));
      conf.set("ladle.tasks", "3");
      Job job = toText();
      DBConfiguration.configureDB(
          job.getConfiguration(),
          "com.mysql.cj.jdbc.Driver",
          mysql.url(),
          mysql.user(),
          mysql.password());
      LadleDBInputFormat.setInput(job, Item.class, "t", null, null, "id", "name");

      assertThat(column(run(job), 1)).hasSize(6).doesNotHaveDuplicates();
      assertThat(Sql.number(mysql, "SELECT count(*) FROM t")).isZero();
    }
  }

  @Test
  void splitsCanBeReadOutsideAJob() throws Exception {
    Job job = Job.getInstance(conf);
    LadleDBInputFormat.setInput(job, Item.class, "keyed", null, null, "id", "name");
    LadleDBInputFormat<Item> format = new LadleDBInputFormat<>();
    var task =
        new TaskAttemptContextImpl(new Configuration(job.getConfiguration()), new TaskAttemptID());
    long rows = 0;

    List<InputSplit> splits = format.getSplits(job);
    assertThat(splits).as("splits that would share no snapshot").hasSize(1);
    for (InputSplit split : splits) {
      try (var reader = format.createRecordReader(split, task)) {
        assertThat(reader.getProgress()).isZero();
        while (reader.nextKeyValue()) {
          assertThat(reader.getCurrentKey().get()).isEqualTo(rows++);
          assertThat(reader.getProgress()).isGreaterThan(0).isLessThanOrEqualTo(1);
        }
      }
    }

    assertThat(rows).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void thePasswordIsNotInTheJobsConfiguration(boolean inUrl) throws Exception {
    try (MarkedAccount account = new MarkedAccount(database)) {
      Path copy = folder.resolve("job.xml");
      conf.set("copy.to", copy.toString());
      Job job = toText();
      LadleDBInputFormat.setInput(job, Item.class, "keyed", null, null, "id", "name");
      DBConfiguration.configureDB(
          job.getConfiguration(),
          "org.postgresql.Driver",
          inUrl ? account.url() : database.url(),
          account.user(),
          account.password());

      assertThat(column(run(job), 0)).hasSize(ROWS);
      assertThat(copy).content().contains(account.user());
      assertThat(account.foundIn(List.of(copy))).isEmpty();
      LocalJobs.awaitNoConnections(database);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  void reducersWriteEachRowOnce(String commit) throws Exception {
    conf.set("ladle.sink.commit", commit);

    assertThat(toTable().waitForCompletion(false)).isTrue();
    assertCopied();
  }

  @Test
  void aFailedReducerLeavesTheTableAsItWasThoughTheOthersFinished() throws Exception {
    conf.setInt("failing.task", 1);

    assertThat(toTable().waitForCompletion(false)).isFalse();
    assertThat(Sql.number(database, "SELECT count(*) FROM target")).isZero();
    assertNoStaging();
  }

  @Test
  void aRowThatTheTableRefusesLeavesItAsItWas() throws Exception {
    database.execute("ALTER TABLE target ADD CHECK (id <> 1000)");

    assertThat(toTable().waitForCompletion(false)).isFalse();
    assertThat(Sql.number(database, "SELECT count(*) FROM target")).isZero();
    assertNoStaging();
  }

  @Test
  void mapsOfAnotherInputWriteTheFirstColumns() throws Exception {
    Files.createDirectory(folder.resolve("in"));
    Files.writeString(folder.resolve("in/a"), "one\ntwo\n");
    Files.writeString(folder.resolve("in/b"), "three\n");
    Files.writeString(folder.resolve("in/c"), "");
    Job job = Job.getInstance(conf);
    FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(folder + "/in"));
    job.setMapperClass(Numbering.class);
    job.setNumReduceTasks(0);
    LadleDBOutputFormat.setOutput(job, "target", 2);

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(Sql.text(database, "SELECT string_agg(id || name, ' ' ORDER BY name) FROM target"))
        .isEqualTo("0one 0three 4two");
  }

  @Test
  void hadoopsOwnOutputFormatStillFindsThePassword() throws Exception {
    conf.set(DBConfiguration.DRIVER_CLASS_PROPERTY, "org.postgresql.Driver");
    Job job = toTable();
    DBOutputFormat.setOutput(job, "target", "id", "name");

    assertThat(job.waitForCompletion(false)).isTrue();
    assertCopied();
  }

  @Test
  void theMapredApiReadsAndWritesToo() throws Exception {
    conf.setMapperClass(org.apache.hadoop.mapred.lib.InverseMapper.class);
    conf.setNumReduceTasks(0);
    io.ladle.mapred.LadleDBInputFormat.setInput(
        conf, Item.class, "keyless", null, "id", "id", "name");
    io.ladle.mapred.LadleDBOutputFormat.setOutput(conf, "target", "id", "name");

    JobClient.runJob(conf);

    assertCopied();
    conf.setOutputCommitter(org.apache.hadoop.mapred.FileOutputCommitter.class);
    assertThatThrownBy(() -> JobClient.runJob(conf)).hasMessageContaining("call the setOutput");
  }

  @Test
  void aWrongJobIsRefusedWhenItIsSubmitted() throws Exception {
    Job column = toTable();
    LadleDBOutputFormat.setOutput(column, "target", "id", "nmae");
    Job table = toTable();
    LadleDBInputFormat.setInput(table, Item.class, "keyd", null, null, "id");
    Job tasks = toTable();
    tasks.getConfiguration().set("ladle.tasks", "many");
    Job plugins = toTable();
    plugins.getConfiguration().set("ladle.plugins.dir", folder + "/absent");

    assertThatThrownBy(column::submit).hasMessageContainingAll("nmae", "did you mean \"name\"");
    assertThatThrownBy(table::submit).hasMessageContaining("did you mean public.keyed?");
    assertThatThrownBy(tasks::submit)
        .isInstanceOf(InvalidJobException.class)
        .hasMessageStartingWith("ladle.tasks: expected a whole number");
    assertThatThrownBy(plugins::submit).hasMessageContaining("no folder of plugins");
    assertNoStaging();
  }
}
