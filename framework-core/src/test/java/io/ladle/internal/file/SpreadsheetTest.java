package io.ladle.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadsheetTest {

  private static final String SOURCE = "a.csv, `types`: {`n`: `int32`, `=t`: `string(8)`}";
  private static final String KEY = ", `spreadsheet`: true";
  private static final String ROWS =
      "n,=t\n-1,=1+2+3+4\n2,-5\n3,'=x\n4,'tis\n5,\"@a,b\"\n6, +1\n7,\uff1d1\n8,a=b\n9,\"\"\n10,\n";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void saveInput() throws IOException {
    jobs = new FileJobs(folder);
    jobs.save("a.csv", ROWS);
  }

  @Test
  void textThatLooksLikeAFormulaStaysTextAndNumbersStayNumbers() throws IOException {
    jobs.run(SOURCE, "f.csv" + KEY, "`tasks`: 3");

    assertThat(Files.readString(folder.resolve("f.csv")))
        .isEqualTo(
            "\ufeffn,\"'=t\"\n-1,'=1+2+3+4\n2,'-5\n3,''=x\n4,'tis\n5,\"'@a,b\"\n6,' +1\n7,'\uff1d1\n"
                + "8,a=b\n9,\"\"\n10,\n");
    assertThat(jobs.verify(SOURCE, "f.csv" + KEY)).isTrue();
    assertThat(jobs.rows("f.csv")).contains("2|'-5");
  }

  @Test
  void aManifestGivesTheValuesBackAndKeepsOtherFilesOut() {
    String csv = ", `format`: `csv`, `mode`: `append`";
    jobs.run(SOURCE, "sheet" + csv + KEY, "`tasks`: 2");
    jobs.run(SOURCE, "plain" + csv);

    assertThat(jobs.rows("sheet")).isEqualTo(jobs.rows(SOURCE)).isEqualTo(jobs.rows("plain"));
    assertThat(jobs.columns("sheet")).containsExactly("n int32", "=t string(8)");
    assertThatThrownBy(() -> jobs.run(SOURCE, "sheet" + csv)).hasMessageContaining("spreadsheet");
    assertThatThrownBy(() -> jobs.run(SOURCE, "plain" + csv + KEY))
        .hasMessageContaining("spreadsheet");
  }
}
