package io.ladle.internal.iceberg;

import io.ladle.testkit.SinkContract;
import io.ladle.testkit.SourceContract;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
final class ContractsTest {
  @TempDir Path folder;
  private Warehouse warehouse;

  @AfterEach
  void close() throws Exception {
    warehouse.close();
  }

  abstract class OfCatalog extends SinkContract {
    private final String kind;

    OfCatalog(String kind) {
      this.kind = kind;
    }

    @Override
    protected String type() {
      return "iceberg";
    }

    @Override
    protected Map<String, ?> newTarget() throws Exception {
      warehouse = new Warehouse(kind, folder);
      return Map.of("catalog", warehouse.keys, "table", "db.t", "mode", "append");
    }

    @Override
    protected List<Long> numbersIn(Map<String, ?> target) throws Exception {
      return warehouse.select("n").stream().map(Long::valueOf).toList();
    }
  }

  @Nested
  final class HadoopSink extends OfCatalog {
    HadoopSink() {
      super("hadoop");
    }
  }

  @Nested
  final class JdbcSink extends OfCatalog {
    JdbcSink() {
      super("jdbc");
    }
  }

  @Nested
  final class RestSink extends OfCatalog {
    RestSink() {
      super("rest");
    }
  }

  @Nested
  final class RestSource extends SourceContract {
    @Override
    protected String type() {
      return "iceberg";
    }

    @Override
    protected Map<String, ?> sourceOf(List<Long> numbers) throws Exception {
      warehouse = new Warehouse("rest", folder);
      warehouse.run(
          warehouse.jdbc("query", "SELECT \"X\" n FROM SYSTEM_RANGE(1, " + numbers.size() + ")"),
          warehouse.iceberg("partitionBy", "bucket(3, n)"));
      return Map.of("catalog", warehouse.keys, "table", "db.t");
    }
  }
}
