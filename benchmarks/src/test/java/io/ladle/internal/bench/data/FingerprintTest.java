package io.ladle.internal.bench.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.bench.process.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class FingerprintTest {

  private static final String HEADER = "id,account,written,due,amount,author,subject,body\n";
  private static final String FIRST =
      "1,7,2020-01-02 03:04:05,2021-03-04,12.50,\"O'Brien, Pat\",\"say \"\"hi\"\"\",Zoë\n";
  private static final String SECOND = "2,8,2020-01-02 03:04:06,,-1.00,Ng,plain,\n";

  @TempDir private Path folder;

  @Test
  void ignoresTheOrderOfRows() throws Exception {
    assertThat(csv(SECOND + FIRST)).isEqualTo(csv(FIRST + SECOND));
  }

  @Test
  void findsTheSameRowsInEachLayout() throws Exception {
    Fingerprint expected = csv(FIRST + SECOND);
    String tabs =
        """
        1\t7\t2020-01-02 03:04:05\t2021-03-04\t12.50\tO'Brien, Pat\tsay "hi"\tZoë
        2\t8\t2020-01-02 03:04:06\tNULL\t-1.00\tNg\tplain\tNULL
        """;
    String escaped =
        """
        1,7,2020-01-02 03:04:05.0,2021-03-04,12.5,"O'Brien, Pat",say \\"hi\\",Zoë
        2,8,2020-01-02 03:04:06.0,NULL,-1,Ng,plain,NULL
        """;
    String dump =
        """
        1,7,'2020-01-02 03:04:05','2021-03-04',12.50,'O\\'Brien, Pat','say \\"hi\\"','Zoë'
        2,8,'2020-01-02 03:04:06',NULL,-1.00,'Ng','plain',NULL
        """;
    assertThat(read(FIRST + SECOND, Layout.HEADLESS_CSV)).isEqualTo(expected);
    assertThat(read(tabs, Layout.TABS)).isEqualTo(expected);
    assertThat(read(escaped, Layout.ESCAPED)).isEqualTo(expected);
    assertThat(read(dump, Layout.MYSQLDUMP)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12.50       | 12.51               | amount
          12.50       | 12.501              | amount
          03:04:05    | 03:04:05.001        | written
          2021-03-04  | 2021-03-04 01:00:00 | due
          Zoë         | Zo?                 | body
          plain,      | plain,""            | body
          ,Ng,        | ,,                  | author
          ,Ng,        | ,NG,                | author
          """)
  void namesTheColumnOfAChangedValue(String right, String wrong, String column) throws Exception {
    Fingerprint expected = csv(FIRST + SECOND);
    Fingerprint changed = csv((FIRST + SECOND).replace(right, wrong));
    assertThatThrownBy(() -> changed.mustEqual(expected))
        .hasMessage("wrong output: values differ in " + column);
  }

  @Test
  void noticesValuesThatChangedRows() throws Exception {
    Fingerprint expected = csv(FIRST + SECOND);
    Fingerprint swapped = csv(FIRST.replace("1,7,", "1,8,") + SECOND.replace("2,8,", "2,7,"));
    assertThatThrownBy(() -> swapped.mustEqual(expected)).hasMessageEndingWith("differ in account");
  }

  @Test
  void noticesALostRowEvenWhenAnotherIsDoubled() throws Exception {
    Fingerprint expected = csv(FIRST + SECOND);
    assertThatThrownBy(() -> csv(FIRST).mustEqual(expected)).hasMessageEndingWith("1 rows, not 2");
    assertThatThrownBy(() -> csv(FIRST + FIRST).mustEqual(expected))
        .hasMessageContaining("differ in id");
  }

  @Test
  void refusesACutFileAndAnEmptyFolder() {
    assertThatThrownBy(() -> csv(FIRST + "2,8")).hasMessageStartingWith("unreadable output");
    assertThatThrownBy(() -> Fingerprint.of(List.of(), Layout.CSV, Shape.NOTES))
        .hasMessage("wrong output: no files");
  }

  private Fingerprint csv(String rows) throws IOException, RunFailure {
    return read(HEADER + rows, Layout.CSV);
  }

  private Fingerprint read(String text, Layout layout) throws IOException, RunFailure {
    Path file = Files.writeString(Files.createTempFile(folder, "part", ""), text);
    return Fingerprint.of(List.of(file), layout, Shape.NOTES);
  }
}
