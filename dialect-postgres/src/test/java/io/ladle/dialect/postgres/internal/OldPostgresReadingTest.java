package io.ladle.dialect.postgres.internal;

import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.Trait;
import java.util.Set;
import org.junit.jupiter.api.Tag;

/** The contract suite, on a server from before ctid range scans. */
@Tag("slow")
final class OldPostgresReadingTest extends PostgresReadingTest {
  @Override
  protected Login createDatabase() {
    return Login.of(TestDatabase.oldPostgres());
  }

  /** This server may have been built without ICU. */
  @Override
  protected String sqlType(String standard) {
    return standard;
  }

  @Override
  protected Set<Trait> traits() {
    return Set.of(
        Trait.SHARED_SNAPSHOT,
        Trait.BULK_READER,
        Trait.CASE_SENSITIVE_COLUMNS,
        Trait.QUOTES_IN_NAMES);
  }
}
