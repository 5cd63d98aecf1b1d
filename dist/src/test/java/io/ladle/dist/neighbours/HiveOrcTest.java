package io.ladle.dist.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Hive;
import io.ladle.dist.harness.InProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hive and Ladle read each other's ORC, in the values that the format makes hard. */
@Tag("heavy")
class HiveOrcTest {
  private static final String COLUMNS =
      "(id int, day date, wall timestamp, moment timestamp, amount decimal(38,2), tags array<string>)";

  private final Hive hive = Hive.shared();
  private final String table = hive.newDatabase() + ".t";

  @TempDir Path folder;

  @Test
  void hiveReadsLadlesFiles() throws IOException {
    Files.writeString(
        folder.resolve("in.csv"),
        """
        id,day,wall,moment,amount,tags
        1,0001-01-01,1969-12-31 23:59:59.5,2023-10-29 02:30:00+02,-1.5,"[""é"",null]"
        2,1582-10-04,1582-10-04 00:00:00.000001,1800-01-01 00:00:00Z,,[]
        3,-infinity,infinity,-infinity,,
        """);
    run(
        """
        {'source': {'type': 'file', 'path': '%1$s/in.csv', 'types': {'id': 'int32', 'day': 'date',
           'wall': 'timestamp', 'moment': 'instant', 'amount': 'decimal(38,2)', 'tags': 'list<string>'}},
         'sink': {'type': 'file', 'path': '%1$s/orc', 'format': 'orc'}}""");
    createTable();

    assertThat(
            hive.column(
                "SELECT concat_ws('|', string(day), string(wall), string(moment), string(amount),"
                    + " tags[0], string(day < '1000-01-01')) FROM "
                    + table))
        .containsExactly(
            "0001-01-01|1969-12-31 23:59:59.5|2023-10-29 00:30:00|-1.50|é|TRUE",
            "1582-10-04|1582-10-04 00:00:00.000001|1800-01-01 00:00:00|FALSE",
            "0000-01-02|9999-12-31 23:59:59.999999999|0001-01-02 00:00:00.000000001|TRUE");
    assertThat(hive.column("SELECT id FROM " + table + " WHERE wall = '1969-12-31 23:59:59.5'"))
        .containsExactly("1");
  }

  @Test
  void ladleReadsHivesFiles() throws IOException {
    createTable();
    hive.run(
        "INSERT INTO "
            + table
            + " SELECT 1, '1200-06-15', '1200-06-15 12:00:00.5', '2024-07-01 09:30:00', -1.5,"
            + " array('é', NULL)");

    run(
        """
        {'source': {'type': 'file', 'path': '%1$s/orc'},
         'sink': {'type': 'file', 'path': '%1$s/out.jsonl'}}""");

    assertThat(Files.readString(folder.resolve("out.jsonl")))
        .isEqualTo(
            """
            {"id":1,"day":"1200-06-15","wall":"1200-06-15 12:00:00.5","moment":"2024-07-01 09:30:00",\
            "amount":-1.50,"tags":["é",null]}
            """);
  }

  private void createTable() {
    hive.run(
        "CREATE EXTERNAL TABLE %s %s STORED AS ORC LOCATION '%sorc'"
            .formatted(table, COLUMNS, folder.toUri()));
  }

  private void run(String job) {
    new InProcess().run(job.formatted(folder).replace('\'', '"'));
  }
}
