package io.ladle.internal.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty warehouse. */
@Tag("heavy")
abstract class WarehouseCase {
  @TempDir Path folder;
  Warehouse lake;

  String kind() {
    return "hadoop";
  }

  @BeforeEach
  final void open() throws Exception {
    lake = new Warehouse(kind(), folder);
  }

  @AfterEach
  final void close() throws Exception {
    lake.close();
  }

  /** Checks that a run stops with some words, and leaves the table as it was. */
  final void stops(Runnable run, String... words) throws Exception {
    List<String> before = lake.select("file_row_number");
    assertThatThrownBy(run::run).isInstanceOf(LadleException.class).hasMessageContainingAll(words);
    assertThat(lake.select("file_row_number")).isEqualTo(before);
    assertThat(lake.strays()).isEmpty();
  }
}
