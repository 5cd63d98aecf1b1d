package io.ladle.dialect.generic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.JobBuilder;
import io.ladle.To;
import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class GenericLoadingTest extends Workbench {
  private static final String TABLE = "CREATE TABLE t (id int NOT NULL PRIMARY KEY, v varchar(9))";
  private static final String ALL = "SELECT * FROM t ORDER BY id";

  private To.Jdbc into(String table, To.Jdbc.Mode mode) {
    return To.table(database, table).mode(mode);
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void eachModeLandsAllOrNothing(Vendor vendor) throws Exception {
    open(vendor, TABLE, "INSERT INTO t VALUES (1, 'old')");

    run(csv("id,v", "2,b"), into("t", To.Jdbc.Mode.APPEND));
    run(csv("id,v", "2,c", "3,d", "3,e"), into("t", To.Jdbc.Mode.UPSERT));
    run(csv("id", "3", "4"), into("t", To.Jdbc.Mode.UPSERT));
    JobReport updated = run(csv("id,v", "4,f", "9,x"), into("t", To.Jdbc.Mode.UPDATE));
    assertThat(updated.rowsWritten()).isEqualTo(1);
    assertThatThrownBy(() -> run(csv("id,v", "7,x", "7,y"), into("t", To.Jdbc.Mode.OVERWRITE)))
        .isInstanceOf(LadleException.class);
    assertThat(rows(ALL)).containsExactly("1,old", "2,c", "3,e", "4,f");

    run(csv("id,v", "1,new"), into("t", To.Jdbc.Mode.OVERWRITE));
    assertThat(rows(ALL)).containsExactly("1,new");

    assertThatThrownBy(() -> run(csv("id", "1", "1"), To.table(database, "u").create().key("id")))
        .isInstanceOf(LadleException.class);
    assertThat(tables()).containsExactly("t");
  }

  /** In all but DuckDB, a reader's locks would keep the load waiting. */
  @ParameterizedTest
  @EnumSource(Vendor.class)
  void theSourceMayBeTheTarget(Vendor vendor) throws Exception {
    open(vendor, TABLE, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");

    run(From.table(database, "t"), To.table(database, "u").create());
    run(From.table(database, "t").where("id = 2"), into("t", To.Jdbc.Mode.OVERWRITE));

    assertThat(rows("SELECT * FROM u")).containsExactlyInAnyOrder("1,a", "2,b");
    assertThat(rows(ALL)).containsExactly("2,b");
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void manyTablesLandWithParentsFirst(Vendor vendor) throws Exception {
    open(
        vendor,
        "CREATE TABLE z (id int NOT NULL PRIMARY KEY)",
        "CREATE TABLE a (z int)",
        "INSERT INTO z VALUES (1)",
        "INSERT INTO a VALUES (1)",
        "CREATE TABLE to_z (id int NOT NULL PRIMARY KEY)",
        "CREATE TABLE to_a (z int REFERENCES to_z (id))");

    run(From.tables(database, "a", "z"), To.table(database, "to_${table}"));

    assertThat(rows("SELECT * FROM to_a, to_z")).containsExactly("1,1");
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void aCursorMayBeTextAndANumberAndARefreshReplacesTheRows(Vendor vendor) throws Exception {
    open(
        vendor,
        "CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9))",
        "INSERT INTO t VALUES (2, 'a')",
        "INSERT INTO t VALUES (3, 'b')");
    From source = From.table(database, "t").incremental(List.of("code", "id"));
    JobSpec job = ladle.job(source, To.table(database, "u").create()).build();
    ladle.run(job);
    execute("INSERT INTO t VALUES (1, 'c')", "DELETE FROM t WHERE id = 2");

    assertThat(ladle.run(job).rowsWritten()).isOne();
    ladle.run(job.withFullRefresh(true));

    assertThat(rows("SELECT * FROM u ORDER BY id")).containsExactly("1,c", "3,b");
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void aPositionMovesWithItsRows(Vendor vendor) throws Exception {
    open(vendor, TABLE, "INSERT INTO t VALUES (1, 'a')");
    From source = From.table(database, "t").incremental("id");
    JobBuilder job = ladle.job(source, To.table(database, "u").create()).name("nightly");

    ladle.run(job.build());
    execute("INSERT INTO t VALUES (2, 'b')");

    assertThat(ladle.run(job.build()).rowsWritten()).isEqualTo(1);
    assertThat(rows("SELECT * FROM u")).containsExactly("1,a", "2,b");
    assertThat(ladle.state(job.build())).hasSize(1);
    assertThatThrownBy(() -> ladle.run(job.state(folder + "/state").build()))
        .hasMessageContaining("$.state");
  }

  @ParameterizedTest
  @EnumSource(names = {"HSQLDB", "DERBY"})
  void theRowsThatTheTableRefusesAreSetAside(Vendor vendor) throws Exception {
    open(vendor, TABLE);
    From source = csv("id,v", "1,a", "1,b", "2,far too long", "3,c");

    ladle.run(ladle.job(source, To.table(database, "t")).rejects(2, folder + "/bad").build());

    assertThat(rows(ALL)).containsExactly("1,a", "3,c");
  }

  @Test
  void aCommitWithNoReplyIsNeitherSuccessNorFailure() throws Exception {
    open(Vendor.HSQLDB, TABLE);
    To sink = To.table(Database.at(LesserDriver.LOSING_REPLIES + url), "t");

    assertThatThrownBy(() -> ladle.run(ladle.job(csv("id", "1"), sink).build()))
        .isInstanceOf(UnknownOutcomeException.class);
    assertThat(rows("SELECT id FROM t")).containsExactly("1");
  }
}
