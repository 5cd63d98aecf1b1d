package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.table.JointSink.Staged;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/**
 * The table that a run loads and then renames. It has the name that the run's staging table would
 * have.
 */
record HiddenTable(Link link, LoadPlan plan, TableName name) {
  static HiddenTable of(Link link, LoadPlan plan, String runId) throws SQLException {
    return new HiddenTable(link, plan, Staging.name(link, plan.table(), runId));
  }

  /**
   * The name that it is given if its run is abandoned while a rename that commits by itself may
   * still be on its way. Only one of the two renames can find it.
   */
  static TableName withdrawn(TableName hidden) {
    return new TableName(hidden.schema(), hidden.name() + "_x");
  }

  Renaming renaming() {
    return link.loading().renaming().orElseThrow();
  }

  /** Makes it, with no key if that can be built later. */
  void create() throws SQLException {
    if (renaming() instanceof Renaming.Transactional renaming) {
      link.execute(
          plan.creates()
              ? renaming.create(name, plan.columnDefinitions())
              : renaming.createLike(name, plan.table()));
      HiddenLeftovers.note(this, RunTable.LOADS);
    } else {
      link.execute(renaming().create(name, plan.definitions()));
    }
    link.connection().commit();
  }

  /** How the input meets it. */
  StagingLayout layout() throws SQLException {
    Table table = find();
    StagingLayout layout =
        StagingLayout.of(
            link.loading(), table, link.loading().describe(link.connection(), table), plan);
    Load load = new Load(name, false, layout.load().fields(), List.of());
    return new StagingLayout(
        layout.target(), layout.primaryKey(), load, layout.sources(), layout.schema());
  }

  /** The columns of the primary key that it is yet to get, or none. */
  List<String> deferredKey() throws SQLException {
    if (!(renaming() instanceof Renaming.Transactional)) {
      return List.of();
    }
    return plan.creates()
        ? plan.newKey()
        : link.find(plan.table()).map(Table::primaryKey).orElse(List.of());
  }

  /** Refuses to go on if the table is gone, as after a cleanup that took its run for dead. */
  Table find() throws SQLException {
    return link.find(name).orElseThrow(() -> StagingLayout.setback(plan, RunTable.GIVEN_UP));
  }

  /**
   * A crash or a failover may have lost a task's commit.
   *
   * @param as its name by now
   * @param told the server's own figure, which spares a count if it is the right one
   */
  void checkCount(TableName as, OptionalLong told, List<LoadReceipt> receipts) throws SQLException {
    if (told.equals(OptionalLong.of(rows(receipts)))) {
      return;
    }
    long found = link.numbers("SELECT COUNT(*) FROM " + link.quote(as))[0];
    if (found != rows(receipts)) {
      throw StagingLayout.setback(
          plan,
          "the tasks wrote %s rows, but %s holds %s, as after a crash of the server; run the job again"
              .formatted(rows(receipts), name, found));
    }
  }

  /**
   * In the place of a rename: copies the rows, in the connection's transaction. The target may be
   * anything by now, so it is checked as a plan checks it.
   */
  void copy(Staged<LoadPlan, LoadReceipt> table) throws IOException, SQLException {
    StagingLayout target = StagingLayout.of(link, plan);
    Load load = target.load();
    if (!target.target().transactional() || !types(layout()).containsAll(types(target))) {
      throw StagingLayout.setback(
          plan, "it was made or altered while the job ran, and differs; run the job again");
    }
    String query = "SELECT %s FROM %s".formatted(link.sql().names(load.fields()), link.quote(name));
    ForeignKeyChecks checks = new ForeignKeyChecks(link);
    if (plan.mode() == LoadMode.OVERWRITE) {
      Table found = link.find(plan.table()).orElseThrow();
      TargetChecks.checkRowSecurity(link, table.context(), found, plan);
      TargetChecks.checkCascades(link, found, plan, List.of());
      Emptying emptying = new Emptying(link, checks);
      emptying.expect(plan.table(), query);
      emptying.run(List.of(target));
    }
    long skipped = rows(table.receipts()) - link.execute(link.sql().insert(load, query));
    if (skipped > 0) {
      table.context().skipped(skipped, List.of());
    }
    link.executeAll(link.sql().afterInserts(load));
    checks.verify();
  }

  private static long rows(List<LoadReceipt> receipts) {
    return receipts.stream().mapToLong(LoadReceipt::rows).sum();
  }

  private static List<List<String>> types(StagingLayout layout) {
    return layout.load().fields().stream()
        .map(field -> List.of(field.name(), field.column().declaration()))
        .toList();
  }

  /** An error that is some row's fault, in terms of the target. */
  LadleException refusal(SQLException fault) {
    return StagingLayout.refusal(
        plan, String.valueOf(fault.getMessage()).replace(name.name(), plan.table().name()));
  }
}
