package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Schema;
import io.ladle.internal.conceal.ColumnOrigins;
import io.ladle.internal.conceal.HiddenColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table's own transforms stand in place of the job's, and must not lift a mask by oversight. */
final class MaskCheck {

  private final Schema read;
  private final JobScope scope;
  private final List<PlannedPart> fitting = new ArrayList<>();

  private MaskCheck(Schema read, JobScope scope) {
    this.read = read;
    this.scope = scope;
  }

  /** Refuses a table whose own transforms show a column that the job's would hide. */
  static void require(List<PlannedPart> ofJob, List<PlannedPart> own, Schema read, JobScope scope) {
    HiddenColumns hidden = new TransformChain(own, read, scope).lineage().atSource();
    MaskCheck check = new MaskCheck(read, scope);
    for (PlannedPart transform : ofJob) {
      ColumnOrigins origins = check.add(transform);
      for (String column : read.names()) {
        if (origins.isMasked(column) && !hidden.contains(column)) {
          throw new InvalidJobException(
              transform.path(),
              "hides \"%s\", but this table's own \"transforms\" replace the job's, and do not. Repeat it there; or to show the column, move the job's to the entry \"*\" of \"each\""
                  .formatted(column));
        }
      }
    }
  }

  /** Adds as much of one of the job's transforms as fits the table, which may lack its columns. */
  private ColumnOrigins add(PlannedPart transform) {
    Optional.of(transform).filter(this::fits).or(() -> narrowed(transform)).ifPresent(fitting::add);
    return new TransformChain(fitting, read, scope).lineage();
  }

  /** The transform, with only those entries of a list or an object that fit by themselves. */
  private Optional<PlannedPart> narrowed(PlannedPart transform) {
    for (Map.Entry<String, Object> option : transform.options().entrySet()) {
      String key = option.getKey();
      Object kept = option.getValue();
      if (kept instanceof List<?> items) {
        kept = items.stream().filter(item -> fits(with(transform, key, List.of(item)))).toList();
      } else if (kept instanceof Map<?, ?> entries) {
        Map<?, ?> some = new LinkedHashMap<>(entries);
        some.entrySet()
            .removeIf(
                entry -> !fits(with(transform, key, Map.of(entry.getKey(), entry.getValue()))));
        kept = some;
      }
      if (fits(with(transform, key, kept))) {
        return Optional.of(with(transform, key, kept));
      }
    }
    return Optional.empty();
  }

  private static PlannedPart with(PlannedPart transform, String key, Object value) {
    Map<String, Object> options = new LinkedHashMap<>(transform.options());
    options.put(key, value);
    return new PlannedPart(transform.path(), transform.type(), options, transform.plan());
  }

  private boolean fits(PlannedPart transform) {
    List<PlannedPart> all = new ArrayList<>(fitting);
    all.add(transform);
    try {
      new TransformChain(all, read, scope);
      return true;
    } catch (InvalidJobException | IllegalArgumentException ofOtherColumns) {
      return false;
    }
  }
}
