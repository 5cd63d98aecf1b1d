package io.ladle.dialect.oracle.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How sessions start and end. */
final class StandInSessionTest extends StandInFixture {
  private static final String SORT =
      "SELECT value FROM nls_session_parameters WHERE parameter = 'NLS_SORT'";

  @Test
  void anOldServerIsRefusedByName() throws SQLException {
    for (String release : new String[] {"11.2", "12.1"}) {
      assertThatThrownBy(() -> connect(Map.of("standin.release", release)).close())
          .hasMessageContainingAll("Oracle " + release, "12.2 or later");
    }
    connect(Map.of("standin.release", "12.2")).close();
    connect(Map.of("standin.release", "18.0")).close();
  }

  @Test
  void cancellingTellsTheServerBeforeItClosesTheSocket() throws SQLException {
    try (Connection connection = connect(Map.of())) {
      dialect.connector().cancel(connection);

      assertThat(events).containsExactly("cancel");
      assertThat(connection.isClosed()).isTrue();
    }
  }

  @Test
  void aReaderSortsAsItsSessionComparesAndALoaderByBytes() throws SQLException {
    try (Connection german = connect(Map.of("standin.NLS_SORT", "GERMAN"));
        Connection caseless =
            connect(Map.of("standin.NLS_SORT", "BINARY_CI", "standin.NLS_COMP", "LINGUISTIC"))) {
      assertThat(Sql.texts(german, SORT)).containsExactly("BINARY");
      assertThat(Sql.texts(caseless, SORT)).containsExactly("BINARY_CI");

      dialect.loading().orElseThrow().prepareToLoad(caseless);
      assertThat(Sql.texts(caseless, SORT)).containsExactly("BINARY");
    }
  }

  @Test
  void aStandbyDoesNotVouchForOpenTransactions() throws SQLException {
    for (String role : List.of("PHYSICAL STANDBY", "LOGICAL STANDBY")) {
      try (Connection standby = connect(Map.of("standin.role", role))) {
        assertThatThrownBy(() -> dialect.increments().openTransactions(standby, List.of()))
            .isInstanceOf(UnavailableException.class)
            .hasMessageContaining("standby");
      }
    }
  }
}
