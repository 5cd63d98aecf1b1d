package io.ladle.internal.jdbc.source;

import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.increment.Scan;
import io.ladle.internal.jdbc.mirror.MirroredTable;
import io.ladle.internal.jdbc.split.Selection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Tells a mirror how a table would be read, and whether a list of changed keys would do. */
final class MirrorReading {
  private MirrorReading() {}

  static MirroredTable.Reading of(
      Options options, Selection selection, SelectedColumns columns, Snapshot snapshot, Scan scan) {
    List<String> key = columns.schema().key();
    Optional<String> doubt =
        snapshot
            .obstacle(selection.table())
            .map(why -> "the tasks may not see the rows that were planned: " + why);
    if (ReadSubject.where(options).filter(Filters::mayDrift).isPresent()) {
      doubt = Optional.of("\"where\" may take in rows that have not changed");
    } else if (columns.inputs().stream()
        .anyMatch(
            input ->
                key.contains(input.column().name()) && input.form() != ReadPlan.Form.CLOSEST)) {
      doubt = Optional.of("the key is not read in its own type");
    }
    Map<String, Object> rules = new TreeMap<>(options.asMap());
    rules.keySet().retainAll(JdbcSourceKeys.shapingValues(selection.dialect()));
    return new MirroredTable.Reading(selection, columns.schema(), rules.toString(), doubt, scan);
  }
}
