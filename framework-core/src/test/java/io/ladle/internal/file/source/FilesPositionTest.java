package io.ladle.internal.file.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.position.Position;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class FilesPositionTest {

  private static final Map<String, Object> VERSION_1 =
      Map.of(
          "version",
          1,
          "files",
          "Z6brJP26F7SYx+6YAAAAAAAAAAwAAAGPNAaeAAAAAAAAAAAHAQ==",
          "names",
          List.of("id"),
          "types",
          List.of("decimal(9,2)"),
          "key",
          List.of("id"));

  @Test
  void version1KnowsItsFileOnAnyHost() {
    FileStatus file =
        new FileStatus(12, false, 1, 0, 1_714_564_800_000L, new Path("hdfs://other/inbox/a.csv"));

    FilesPosition stored = FilesPosition.of(new Position(VERSION_1));

    assertThat(stored.files()).containsExactly(LoadedFile.of(file, 7).asGone());
    assertThat(stored.values()).isEqualTo(VERSION_1);
  }
}
