package io.ladle.internal.engine;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.api.position.Contents;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.TablePositionTracker;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Where one job keeps its incremental positions: with its sink, or in its {@code state} folder. */
final class JobPositions {
  private final JobSpec spec;
  private final JobScope scope;
  private final Setting setting;
  private final Optional<StateFolder> folder;

  JobPositions(JobSpec spec, JobScope scope) throws IOException {
    this.spec = spec;
    this.scope = scope;
    setting = scope.setting();
    folder =
        spec.state().isPresent() && setting.incremental(spec).isPresent()
            ? Optional.of(
                new StateFolder(spec.state().get(), spec.name(), setting.hadoop(), scope.json()))
            : Optional.empty();
  }

  Optional<StateFolder> folder() {
    return folder;
  }

  /** Before anything is changed: learns what became of a run that died. */
  void recover() throws IOException {
    if (folder.isPresent()) {
      folder.get().recover(setting, scope.secrets());
    }
  }

  /** The store for the table that has these keys at the sink. */
  PositionStore store(Options target) throws IOException {
    if (folder.isPresent()) {
      return folder.get();
    }
    if (setting.sink(spec.sink().type()) instanceof PositionKeeper keeper) {
      return keeper.positions(target);
    }
    throw new InvalidJobException(
        "$.state",
        "is missing. The sink "
            + spec.sink().type()
            + " keeps no positions, so name a folder for them.");
  }

  TablePositionTracker.Lookup lookup(JobSpec table) {
    Options target = table.sink().options();
    return new TablePositionTracker.Lookup() {
      @Override
      public Optional<Position> find(String name) throws IOException {
        return Optional.ofNullable(store(target).read().get(name));
      }

      @Override
      public Map<String, Position> all() throws IOException {
        return store(target).read();
      }

      @Override
      public Optional<Contents> contents() throws IOException {
        return setting.sink(spec.sink().type()) instanceof PositionKeeper keeper
            ? keeper.positions(target).contents()
            : Optional.empty();
      }

      @Override
      public boolean isTransformed(String column) {
        return table.transforms().stream()
            .anyMatch(transform -> names(transform.options().asMap(), column));
      }

      @Override
      public boolean isWithTarget() {
        return folder.isEmpty();
      }
    };
  }

  private static boolean names(Object value, String column) {
    if (value instanceof Map<?, ?> map) {
      return names(map.keySet(), column) || names(map.values(), column);
    }
    if (value instanceof Collection<?> values) {
      return values.stream().anyMatch(each -> names(each, column));
    }
    return value instanceof Options group
        ? names(group.asMap(), column)
        : column.equalsIgnoreCase(String.valueOf(value));
  }
}
