package io.ladle.dialect.oracle.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code "create": "full"} from one schema to another. */
@Tag("slow")
final class StandInDefinitionsTest extends StandInFixture {
  @Test
  void theCopyBehavesAsItsSourceAndWhatItLacksIsListed() throws SQLException {
    execute(
        "CREATE USER copies IDENTIFIED BY x",
        "CREATE TABLE artist (id NUMBER(9) GENERATED ALWAYS AS IDENTITY (START WITH 5 INCREMENT BY 10)"
            + " PRIMARY KEY, name VARCHAR2(20) DEFAULT 'it''s', CONSTRAINT once UNIQUE (name))",
        "CREATE TABLE album (id NUMBER(9) PRIMARY KEY, artist NUMBER(9), price NUMBER(9),"
            + " CONSTRAINT positive CHECK (price > 0),"
            + " CONSTRAINT maker FOREIGN KEY (artist) REFERENCES artist (id) ON DELETE CASCADE)",
        "CREATE INDEX dearest ON album (price DESC, id)",
        "COMMENT ON TABLE artist IS 'Makers'",
        "COMMENT ON COLUMN artist.name IS 'Who'",
        "INSERT INTO sys.all_triggers VALUES ('AUDIT', 'APP', 'ALBUM', 'ENABLED', 'AFTER STATEMENT', 'DELETE')",
        "INSERT INTO artist (name) VALUES ('Ann')",
        "INSERT INTO album VALUES (1, 5, 3)");
    Map<String, Object> source = new HashMap<>(table("", "tables", List.of("artist", "album")));
    source.remove("table");

    assertThat(run(source, table("copies.${table}", "create", "full")).warnings())
        .filteredOn(warning -> warning.contains("Not carried over"))
        .satisfiesExactlyInAnyOrder(
            warning -> assertThat(warning).contains("the trigger \"AUDIT\""),
            warning -> assertThat(warning).contains("GENERATED ALWAYS of \"ID\""));

    execute("INSERT INTO copies.artist (name) VALUES (DEFAULT)");
    assertThat(query("SELECT name FROM copies.artist WHERE id > 5 AND MOD(id, 10) = 5"))
        .containsExactly("it's");
    assertThatThrownBy(() -> execute("INSERT INTO copies.artist (name) VALUES ('Ann')"))
        .hasMessageContaining("ORA-00001");
    assertThatThrownBy(() -> execute("INSERT INTO copies.album VALUES (2, 5, 0)"))
        .hasMessageContaining("POSITIVE");
    execute("DELETE FROM copies.artist WHERE id = 5");
    assertThat(query("SELECT id FROM copies.album")).isEmpty();
    assertThat(
            query(
                "SELECT column_name || descend FROM all_ind_columns"
                    + " WHERE index_owner = 'COPIES' AND index_name = 'DEAREST' ORDER BY column_position"))
        .containsExactly("PRICEDESC", "IDASC");
    for (String view : List.of("all_tab_comments", "all_col_comments")) {
      assertThat(
              query(
                  "SELECT comments FROM "
                      + view
                      + " WHERE owner = 'COPIES' AND comments IS NOT NULL"))
          .containsExactly(view.contains("tab") ? "Makers" : "Who");
    }
  }
}
