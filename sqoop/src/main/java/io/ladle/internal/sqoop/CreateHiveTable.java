package io.ladle.internal.sqoop;

import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The tool {@code create-hive-table}, which is an import of no rows. */
final class CreateHiveTable {
  private final Session session;
  private final Arguments arguments;
  private final Import ofNoRows;

  CreateHiveTable(Session session, Arguments arguments, Account account) {
    this.session = session;
    this.arguments = arguments;
    arguments.require("table");
    Map<String, String> more =
        new HashMap<>(Map.of("hive-import", "", "create-hive-table", "", "where", "1 = 0"));
    if (arguments.has("hive-partition-key")) {
      more.put("hive-partition-value", "none");
    }
    ofNoRows =
        new Import(
            session, arguments.without("hive-overwrite").with(more), account, Optional.empty());
  }

  Map<String, Object> job() throws IOException {
    Map<String, Object> job = new LinkedHashMap<>(ofNoRows.job());
    job.put("tasks", 1);
    return job;
  }

  void run() throws IOException {
    try {
      session.run(job());
    } catch (InvalidJobException refused) {
      if (arguments.has("create-hive-table")
          || refused.problems().stream().map(Problem::path).noneMatch("$.sink.exists"::equals)) {
        throw refused;
      }
      session.info("hive.HiveImport", "The table exists already, and stays as it is.");
    }
  }
}
