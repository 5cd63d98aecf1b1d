package io.ladle.internal.format.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.file.FileJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InferenceTest {
  private static final String INFER = ", `types`: `infer`";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() {
    jobs = new FileJobs(folder);
  }

  /** Each line is a column: its two values, its type, and its values as read if they differ. */
  private void check(String name, String table) throws IOException {
    List<String[]> cases = table.lines().map(line -> line.split(" *@ *", -1)).toList();
    boolean json = name.endsWith("jsonl");
    List<String> names = IntStream.range(0, cases.size()).mapToObj(i -> "c" + i).toList();
    StringBuilder text = new StringBuilder(json ? "" : String.join("|", names) + "\n");
    for (int row = 0; row < 2; row++) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < cases.size(); i++) {
        cells.add((json ? "`c" + i + "`: " : "") + cases.get(i)[row]);
      }
      text.append(json ? "{" + String.join(",", cells) + "}" : String.join("|", cells))
          .append('\n');
    }
    jobs.save(name, text.toString().replace('`', '"'));

    List<String> types = jobs.columns(name + INFER);
    List<String> rows = jobs.rows(name + INFER);
    List<String> found = new ArrayList<>();
    List<String> wanted = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      String[] one = cases.get(i);
      int values = one.length > 3 ? 3 : 0;
      wanted.add(
          ("c" + i + " " + one[2] + " " + one[values] + " " + one[values + 1]).replace('`', '"'));
      found.add(
          types.get(i)
              + " "
              + rows.get(0).split("\\|", -1)[i]
              + " "
              + rows.get(1).split("\\|", -1)[i]);
    }
    assertThat(found).containsExactlyElementsOf(wanted);
    assertThat(jobs.columns(name + pasted(name + INFER))).isEqualTo(types);
    assertThat(jobs.rows(name + pasted(name + INFER))).isEqualTo(rows);
  }

  private String pasted(String source) {
    Map<String, String> facts = jobs.plan(source, "").source().facts();
    return facts.keySet().stream()
        .filter(key -> key.equals("types") || key.equals("columns"))
        .map(key -> ", `" + key + "`: " + facts.get(key))
        .collect(Collectors.joining());
  }

  @Test
  void eachColumnOfCsvGetsATypeThatLosesNothing() throws IOException {
    check(
        "f.csv",
        """
        1 @ -20 @ int64
        0 @ 1 @ int64
        12 @ 007 @ string
        12 @ +15551234567 @ string
        12 @ 1e5 @ string
        12 @ 12345678901234567890 @ string
        12 @ 9223372036854775807 @ int64
        12 @ 9223372036854775808 @ string
        555 123 456 @ 555 123 457 @ string
        1 @ (2) @ string
        1. @ 2. @ string
        1,2 @ 3,4 @ string
        $1.50 @ $2.00 @ string
        12 @ n/a @ string
        12.5 @ 3 @ decimal(18,2) @ 12.50 @ 3.00
        1,234.50 @ (3.25) @ decimal(18,2) @ 1234.50 @ -3.25
        1,234 @ 5 @ int64 @ 1234 @ 5
        120,000 @ 135,250 @ int64 @ 120000 @ 135250
        101,102 @ 103,104,105 @ string
        101,102 @ 7 @ string
        3.1 @ 3.10 @ string
        3.10 @ 3.9 @ string
        1.2 @ 1.20 @ string
        115.10 @ 115.1 @ string
        2024.9 @ 2024.10 @ string
        1.50 @ 2.5 @ decimal(18,2) @ 1.50 @ 2.50
        2.50 @ 2.7 @ decimal(18,2) @ 2.50 @ 2.70
        3.10 @ 4.1 @ decimal(18,2) @ 3.10 @ 4.10
        3.0 @ 3.00 @ decimal(18,2) @ 3.00 @ 3.00
        -3.1 @ -3.10 @ decimal(18,2) @ -3.10 @ -3.10
        3.10 @ 3.90 @ decimal(18,2)
        3.1 @ 3.25 @ decimal(18,2) @ 3.10 @ 3.25
        0.125 @ 1.250 @ decimal(18,3)
        0.125 @ 1.5 @ decimal(18,4) @ 0.1250 @ 1.5000
        12345678901234567890.25 @ 1.00 @ decimal(38,2)
        1.5E+03 @ 2.5e-1 @ decimal(18,2) @ 1500.00 @ 0.25
        0.30000000000000004 @ 0.5 @ float64
        1e+300 @ 0.5 @ float64
        0.10000000000000001 @ 0.5 @ decimal(38,18) @ 0.100000000000000010 @ 0.500000000000000000
        NaN @ 1.50 @ numeric
        NaN @ inf @ string
        TRUE @ false @ boolean @ true @ false
        t @ f @ boolean @ true @ false
        T @ F @ string
        f @ f @ string
        NO @ NO @ string
        @ @ string @ NULL @ NULL
        `` @ ` 5 ` @ int64 @ NULL @ 5
        2024-02-29 @ 2024/3/1 @ date @ 2024-02-29 @ 2024-03-01
        2024-02-29 @ 2023-02-29 @ string
        2024-02-29 @ 0000-00-00 @ string
        2024-02-29 @ 0000-01-01 @ string
        2024-02-29 @ 2024-04-31 @ string
        2024-02-29 @ 2024-0:-01 @ string
        2024-02-29 @ 2024-13-01 @ string
        2024-02-29 @ 2024-01.01 @ string
        2024-02-29 @ 2024-12-30 @ date
        2024.1.2 @ 2024.1.3 @ string
        14 Mar 2024 @ Jan 1 2000 @ date @ 2024-03-14 @ 2000-01-01
        01/02/2024 @ 13/02/2024 @ date @ 2024-02-01 @ 2024-02-13
        1/2/2024 @ 2/13/2024 @ date @ 2024-01-02 @ 2024-02-13
        13/02/2024 @ 02/13/2024 @ string
        13/02/24 @ 14/02/24 @ string
        2024-02-29 @ 2024-02-29T09:30 @ timestamp(0) @ 2024-02-29 00:00:00 @ 2024-02-29 09:30:00
        2024-02-29 09:30:00.25 @ 2024-02-29 09:30:00 @ timestamp(3)
        2024-02-29 09:30:00.123456789 @ 2024-02-29 09:30:00 @ string
        2024-02-29T09:30:00.1234560Z @ 2024-02-29 09:30+0530 @ instant(6) @ 2024-02-29 09:30:00.123456+00:00 @ 2024-02-29 04:00:00+00:00
        2024-02-29T09:30:00Z @ 2024-02-29T09:30:00 @ string
        3:05 PM @ 12:30 am @ time(0) @ 15:05:00 @ 00:30:00
        3:05 @ 4:10 @ string
        23:59:59.5 @ 09:30:00 @ time(3)
        """);
  }

  @Test
  void jsonKeepsItsOwnKindsOfValue() throws IOException {
    check(
        "f.jsonl",
        """
        1 @ null @ int64 @ 1 @ NULL
        1e2 @ 12.5 @ decimal(18,2) @ 100.00 @ 12.50
        1 @ 12345678901234567890 @ string
        `1` @ `2` @ string @ 1 @ 2
        1 @ `a` @ string @ 1 @ a
        true @ false @ boolean
        `true` @ `false` @ string @ true @ false
        `2024-02-29` @ `é` @ string @ 2024-02-29 @ é
        `2024-02-29` @ `14.03.2024` @ date @ 2024-02-29 @ 2024-03-14
        `2024-02-29` @ `` @ string @ 2024-02-29 @
        [1] @ `a` @ json
        null @ null @ string @ NULL @ NULL
        """);
  }

  @Test
  void versionsShowAcrossFilesUnlessAnotherValueIsPlainlyANumber() throws IOException {
    jobs.save("in/a.csv", "a,b\n2.7,2.7\n3.1,3.1\n1.100,12345.5\n");
    jobs.save("in/b.csv", "a,b\n3.10,3.10\n");

    assertThat(jobs.columns("in" + INFER)).containsExactly("a string", "b decimal(18,2)");
  }

  @Test
  void theLastValueOfTheLastFileCounts() throws IOException {
    String rows = ("1,2024-01-01,5," + "x".repeat(1000) + "\n").repeat(5000);
    jobs.save("in/a.csv", "a,b,c,d\n" + rows + "1.5,2024-01-01,5,x\n");
    jobs.save("in/b.csv", "c,b,a,d\n05,2024-01-01 10:00,1,\n");

    assertThat(jobs.columns("in" + INFER))
        .containsExactly("a decimal(18,2)", "b timestamp(0)", "c string", "d string");
  }

  @Test
  void aKeyThatOnlyALaterFileHasIsAColumn() throws IOException {
    jobs.save("in/a.jsonl", "{\"a\": 1}\n");
    jobs.save("in/b.jsonl", "{\"late\": true}\n");

    assertThat(jobs.rows("in" + INFER)).containsExactly("1|NULL", "NULL|true");
    assertThat(jobs.rows("in" + pasted("in" + INFER))).containsExactly("1|NULL", "NULL|true");
  }

  @Test
  void theJobsTypesAndTheTargetsComeFirst() throws IOException {
    jobs.save("f.csv", "a,b\n1.5,2\n");

    assertThat(jobs.columns("f.csv, `types`: {`*`: `infer`, `A`: `float32`}"))
        .containsExactly("a float32", "b int64");
    assertThat(jobs.columns("f.csv, `types`: {`b`: `infer`}"))
        .containsExactly("a string", "b int64");
    assertThatThrownBy(() -> jobs.columns("f.csv, `types`: `guess`"))
        .hasMessageContaining("\"infer\"");
    jobs.run("f.csv", "out");
    jobs.run("f.csv" + INFER, "out, `mode`: `append`");
    assertThat(jobs.rows("out" + INFER)).containsExactly("1.5|2", "1.5|2");
  }

  @Test
  void aTargetWithNoInstantsOrBooleansTakesTheNextFileAsItTookTheFirst() throws IOException {
    jobs.save("first.csv", "at,local,ok,n\n2024-01-01 10:00,2024-01-01 10:00,1,1\n");
    jobs.save("next.csv", "at,local,ok,n\n2024-02-01 10:00+02,2024-02-01,false,2\n");
    jobs.run("first.csv, `types`: {`*`: `infer`, `ok`: `int8`, `n`: `int8`}", "out");

    jobs.run("next.csv" + INFER, "out, `mode`: `append`");

    assertThat(jobs.rows("out")).contains("2024-02-01 08:00:00|2024-02-01 00:00:00|0|2");
  }

  @Test
  void twoReadingsStopThePlanUntilAKeyChooses() throws IOException {
    jobs.save("f.csv", "day,n\n01/02/2024,\"1,234\"\n");
    String dated = "f.csv, `dateFormat`: `M/d/yyyy`";

    assertThatThrownBy(() -> jobs.columns("f.csv" + INFER))
        .hasMessageContainingAll("f.csv, column \"day\"", "\"dateFormat\"", "\"day\": \"string\"");
    assertThatThrownBy(() -> jobs.columns(dated + INFER))
        .hasMessageContainingAll("f.csv, column \"n\"", "\"decimalSeparator\"");
    assertThat(jobs.rows(dated + ", `decimalSeparator`: `.`" + INFER))
        .containsExactly("2024-01-02|1234");
    assertThat(jobs.rows(dated + ", `decimalSeparator`: `,`" + INFER))
        .containsExactly("2024-01-02|1.234");
  }
}
