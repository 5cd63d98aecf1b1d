package io.ladle.testkit;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import java.io.Closeable;
import java.net.URI;
import java.util.List;
import java.util.OptionalInt;

/** The context of a job with no limits and no rejects, for a test that calls a connector itself. */
public interface PlainContext extends PlanContext, TaskContext {
  @Override
  default boolean allowsRejects() {
    return false;
  }

  @Override
  default Closeable onCancel(Closeable action) {
    return () -> {};
  }

  @Override
  default OptionalInt rowLimit() {
    return OptionalInt.empty();
  }

  @Override
  default List<Column> expected() {
    return List.of();
  }

  @Override
  default List<URI> inputs() {
    return List.of();
  }

  @Override
  default InvalidJobException invalid(String key, String message) {
    return new InvalidJobException(key, message);
  }

  @Override
  default void reject(BadRow row) {
    throw new LadleException(
        (row.column() == null ? "" : "column \"" + row.column() + "\": ") + row.reason());
  }
}
