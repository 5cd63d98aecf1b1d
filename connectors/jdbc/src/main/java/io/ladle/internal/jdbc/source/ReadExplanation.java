package io.ladle.internal.jdbc.source;

import io.ladle.api.connector.Explanation;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import io.ladle.internal.jdbc.split.Cut;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the plan and the report say of one table's reading. */
final class ReadExplanation {
  private final Dialect dialect;
  private final Connection connection;
  private final String subject;
  private final Optional<Table> table;
  private final Cut cut;
  private final Map<String, String> facts = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();

  ReadExplanation(ReadSubject read, Connection connection, Cut cut) throws SQLException {
    this.connection = connection;
    this.cut = cut;
    dialect = read.database().dialect();
    subject = read.name();
    table = read.table();
    facts.put("dialect", dialect.name());
    facts.put("server", read.database().server(connection));
    facts.put(
        "transfer",
        JdbcSplitReader.bulkReader(dialect, read.options())
            .map(BulkReader::name)
            .orElse("streaming JDBC"));
    facts.put("strategy", cut.method());
    facts.put("reason", cut.reason());
    warnings.addAll(cut.warnings());
  }

  void add(Map<String, String> moreFacts, List<String> moreWarnings) {
    facts.putAll(moreFacts);
    warnings.addAll(moreWarnings);
  }

  /** Ends it with the guarantee that the snapshot and the splits give together. */
  Explanation finish(Snapshot snapshot) throws SQLException {
    Optional<String> unisolated = dialect.connector().lacksIsolation(connection);
    if (unisolated.isPresent()) {
      facts.put("consistency", "none, as " + unisolated.get());
      return new Explanation(
          subject, facts, "Every row is read once, if nobody writes during the job.", warnings);
    }
    Optional<String> obstacle = snapshot.obstacle(table);
    if (obstacle.isEmpty() || cut.exposure() == Cut.Exposure.NONE) {
      facts.put("consistency", "snapshot");
      if (cut.splits().size() > 1) {
        snapshot.readers(table).ifPresent(readers -> facts.put("readers", readers));
      }
      String guarantee =
          obstacle.isEmpty()
              ? "Every row is read once, from one snapshot that all tasks share."
              : "Every row is read once, by one query that sees one state of the database.";
      return new Explanation(subject, facts, guarantee, warnings);
    }
    facts.put("consistency", "per-task, as " + obstacle.get());
    String write =
        switch (cut.exposure()) {
          case KEY -> "a change to its primary key";
          case COLUMNS -> "a change to a split column";
          default -> "any insert, delete or update";
        };
    if (cut.exposure() != Cut.Exposure.KEY) {
      warnings.add(
          "the tasks share no snapshot, so "
              + write
              + " during the job can lose or double rows; if the source is being written,"
              + " remove \"consistency\"");
    }
    return new Explanation(
        subject,
        facts,
        "Each task reads its own snapshot: every row is read once, unless "
            + write
            + " moves it to another split during the job.",
        warnings);
  }
}
