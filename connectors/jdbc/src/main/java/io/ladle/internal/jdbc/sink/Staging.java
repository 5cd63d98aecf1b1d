package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;

/**
 * The table in which a run's attempts leave their rows, each marked with its attempt and position.
 */
record Staging(Load load) {
  static TableName name(Link link, TableName target, String runId) throws SQLException {
    TableName own = link.ownTable(target, "ladle_" + runId);
    return link.sessionSchema().map(schema -> new TableName(schema, own.name())).orElse(own);
  }

  /** Outside a transaction: makes a run's table. */
  static void create(Link link, LoadPlan plan, String runId) throws SQLException {
    Staging staging = of(link, StagingLayout.of(link, plan), runId);
    link.connection().commit();
    link.executeAll(link.sql().createStaging(staging.load()));
    link.connection().commit();
  }

  static Staging of(Link link, StagingLayout layout, String runId) throws SQLException {
    List<Load.Field> fields = new ArrayList<>(layout.load().fields());
    if (PartialRows.areIn(layout)) {
      fields.add(PartialRows.marks(link, layout, runId));
    }
    for (String purpose : List.of("attempt", "position")) {
      // The run's id keeps the name apart from those of the target's columns.
      String name = link.dialect().syntax().fold("ladle_" + purpose + "_" + runId.substring(8));
      String type = link.ownType(new Column(name, DataType.INT64), false);
      fields.add(
          new Load.Field(
              new TargetColumn(
                  new SqlColumn(name, type, Types.BIGINT, 19, 0, false),
                  type,
                  TargetColumn.Fill.NONE),
              ColumnBindings.standard(DataType.INT64)));
    }
    TableName table = name(link, layout.load().table(), runId);
    return new Staging(new Load(table, true, fields, List.of()));
  }

  String attempt() {
    return load.fields().get(load.fields().size() - 2).name();
  }

  String position() {
    return load.fields().get(load.fields().size() - 1).name();
  }

  String select(Link link, String what, String condition) {
    return "SELECT " + what + " FROM " + link.quote(load.table()) + " WHERE " + condition;
  }

  /** A query for a load's fields, in the last of the rows that share a key and meet a condition. */
  String lastOfEachKey(Link link, Load keyed, String condition) {
    String fields = link.sql().names(keyed.fields());
    String ranked =
        "%s, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s DESC, %s DESC) AS ladle_rank"
            .formatted(
                fields,
                link.sql().names(keyed.key()),
                link.quote(attempt()),
                link.quote(position()));
    return "SELECT %s FROM (%s) ladle_ranked WHERE ladle_rank = 1"
        .formatted(fields, select(link, ranked, condition));
  }
}
