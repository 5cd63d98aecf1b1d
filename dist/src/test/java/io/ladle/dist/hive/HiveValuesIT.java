package io.ladle.dist.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Hive reads the right value of every type, from the sink's tables and under {@code --ddl hive}.
 */
@ExtendWith(Shared.class)
@Tag("heavy")
final class HiveValuesIT {
  /** A type, a value as Ladle spells it, and as Hive does if that differs. */
  private record Sample(String type, String value, String inHive) {
    Sample(String type, String value) {
      this(type, value, value);
    }
  }

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("boolean", "true", "TRUE"),
          new Sample("int8", "-128"),
          new Sample("int16", "-32768"),
          new Sample("int32", "2147483647"),
          new Sample("int64", "-9223372036854775807"),
          new Sample("float32", "0.1"),
          new Sample("float64", "1e-300", "1.0E-300"),
          new Sample("float64", "-Infinity"),
          new Sample("float64", "NaN"),
          new Sample("decimal(5,2)", "-12.51"),
          new Sample("decimal(15,4)", "99999999999.9999"),
          new Sample("decimal(38,9)", "12345678901234567890.123456789"),
          new Sample("numeric", "1234567890123456789012345678901234567890.5"),
          new Sample("string", "é東 \\n \"q\" ,;\t"),
          new Sample("string", ""),
          new Sample("string", "null"),
          new Sample("binary", "\\x00ff", "00FF"),
          new Sample("bits(4)", "0101"),
          new Sample("date", "0001-01-01"),
          new Sample("date", "1582-10-04"),
          new Sample("date", "9999-12-31"),
          new Sample("time", "09:30:00.25"),
          new Sample("time(9)", "23:59:59.123456789"),
          new Sample("duration", "-00:00:01.5", "-1500000"),
          new Sample("timestamp", "1500-02-28 09:30:00.000001"),
          new Sample("timestamp", "1969-12-31 23:59:59.5"),
          new Sample("timestamp(9)", "2024-02-29 09:30:00.123456789"),
          new Sample("instant", "2024-02-29 09:30:00.25+00:00", "2024-02-29 09:30:00.25"),
          new Sample("uuid", "123e4567-e89b-12d3-a456-426614174000"),
          new Sample("json", "{\"a\": 1.10}"),
          new Sample("list<int32>", "[1,null]"),
          new Sample("map<string,date>", "{\"k\":\"1500-02-28\"}"),
          new Sample("struct<from:string,n:list<int64>>", "{\"from\":\"x\",\"n\":[1]}"));

  /** The types of which Hive would misread something, by format. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "parquet", "",
          "orc", "",
          "avro", "timestamp|instant",
          "text", "binary",
          "jsonl", "binary|numeric|json|decimal\\(38.*|.*<.*");

  @AutoClose private final HiveJobs jobs;
  private final Path folder;

  HiveValuesIT(Distribution distribution, @TempDir Path folder) throws IOException {
    this.folder = folder;
    jobs = new HiveJobs(distribution, folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "text"})
  void inATableOfTheSink(String format) throws IOException {
    JobSpec job = jobs.job(source(readable(format)), jobs.table("`format`: `" + format + "`"));

    jobs.ladle.run(job);

    assertValues(format);
    assertThat(jobs.ladle.verify(job)).singleElement().matches(Verdict::equal);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro", "text", "jsonl"})
  void underThePrintedStatement(String format) throws IOException {
    String marks = format.equals("text") ? ", `delimiter`: `\\u0001`, `null`: `\\\\N`" : "";

    writeAndDefine(source(readable(format)), "`format`: `" + format + "`" + marks);

    assertValues(format);
    for (Sample sample :
        SAMPLES.stream().filter(each -> !readable(format).contains(each)).toList()) {
      assertThatThrownBy(() -> ddl(source(List.of(sample)), "`format`: `" + format + "`"))
          .hasMessageContaining("the format parquet");
    }
  }

  @Test
  void oddPartitionsAndNamesUnderThePrintedStatement() throws IOException {
    String source =
        jobs.csv(
            "Kind,at,Größe,a`b|50%/a:b,2024-01-31 09:30:00.5,1,x|null,2024-02-01 00:00:00,2,y|,,3,z",
            "`at`: `timestamp`");

    writeAndDefine(source, "`partitionBy`: [`Kind`, `month(at)`]");

    assertThat(jobs.ask("SELECT kind, at_month, `größe`, `a``b` FROM DB.t"))
        .containsExactlyInAnyOrder(
            "50%/a:b|2024-01|1|x",
            "null|2024-02|2|y", "%1$s|%1$s|3|z".formatted("__HIVE_DEFAULT_PARTITION__"));
  }

  @Test
  void escapedTextUnderThePrintedStatement() throws IOException {
    writeAndDefine(
        jobs.csv("a.b,c|\"x,\\y\",|\\N!,\"\"", ""),
        "`format`: `text`, `escape`: `\\\\`, `null`: `\\\\N`, `replaceBreaks`: ` `");

    assertThat(jobs.ask("SELECT a_b, c FROM DB.t")).containsExactly("x,\\y|NULL", "\\N!|");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a b; `format`: `parquet`; the format orc",
        "Id; `format`: `avro`; the format parquet",
        "a.b; `format`: `orc`; rename",
        "a; `format`: `csv`; the format parquet",
        "a; `format`: `sequencefile`; the format parquet",
        "a; `format`: `text`, `quote`: `'`; no quotes",
        "a; `format`: `text`, `escape`: `!`; line break",
        "a; `single`: true; Hive reads a folder"
      })
  void filesThatHiveWouldMisreadAreRefused(String column, String keys, String advice) {
    assertThatThrownBy(() -> ddl(jobs.csv(column + "|x", ""), keys))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining(advice);
  }

  @Test
  void aDateAtWhichTheSinkStopsIsRefused() throws IOException {
    String source = jobs.csv("d|soon|infinity", "`d`: `date`");

    assertThatThrownBy(() -> ddl(source, "`format`: `parquet`"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("year 1 to 9999", "\"d\"");
  }

  private static List<Sample> readable(String format) {
    return SAMPLES.stream().filter(sample -> !sample.type().matches(REFUSED.get(format))).toList();
  }

  /** A row of the samples, and one of NULL. */
  private String source(List<Sample> samples) throws IOException {
    return jobs.csv(
        join(samples, i -> "c" + i)
            + ",id|"
            + join(samples, i -> '"' + samples.get(i).value().replace("\"", "\"\"") + '"')
            + ",1|"
            + ",".repeat(samples.size())
            + "2",
        join(samples, i -> "`c" + i + "`: `" + samples.get(i).type() + "`"));
  }

  private static String join(List<Sample> samples, Function<Integer, String> each) {
    return IntStream.range(0, samples.size()).boxed().map(each).collect(Collectors.joining(","));
  }

  private JobSpec files(String source, String keys) {
    return jobs.job(
        source,
        "`type`: `file`, `path`: `%s/it's;`, `mode`: `overwrite`, %s".formatted(folder, keys));
  }

  private String ddl(String source, String keys) throws IOException {
    return jobs.ladle.ddl(files(source, keys), "hive").get(0);
  }

  /** The statements are cut at every semicolon, as the simplest client would. */
  private void writeAndDefine(String source, String keys) throws IOException {
    String statements = ddl(source, keys);
    jobs.ladle.run(files(source, keys));
    Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .split(statements.replaceAll("TABLE `\\w+`", "TABLE DB.t"))
        .forEach(jobs::ask);
  }

  private void assertValues(String format) {
    List<Sample> samples = readable(format);
    boolean text = format.matches("text|jsonl");
    List<List<String>> rows =
        jobs.hive.rows(
            "SELECT %s FROM %s.t"
                .formatted(
                    join(
                        samples,
                        i ->
                            (samples.get(i).type().matches("binary|.*<.*") ? "c%d" : "string(c%d)")
                                .formatted(i)),
                    jobs.database));

    assertThat(rows.get(0))
        .containsExactlyElementsOf(
            samples.stream()
                .map(
                    sample ->
                        (text && sample.type().equals("duration"))
                                || (format.equals("jsonl") && sample.type().equals("instant"))
                            ? sample.value()
                            : sample.inHive())
                .toList());
    assertThat(rows.get(1)).containsOnlyNulls();
  }
}
